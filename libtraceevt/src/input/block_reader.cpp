#include "input/block_reader.hpp"

#include <fmt/core.h>

#include <kbuf/subbuffer.hpp>

#include "base/limits.hpp"

namespace traceevt {
namespace {

constexpr std::size_t kCountSize = 4;
constexpr std::size_t kChunkHeaderSize = 8;
/// A header and the start of its data, which shows whether it is one.
constexpr std::size_t kProbeSize = kChunkHeaderSize + 4;

}  // namespace

BlockReader::BlockReader(const CpuData& data, const kbuf::Layout& layout, std::size_t block_size)
    : data_(&data),
      layout_(layout),
      block_size_(data.source->is_live()
                      ? layout.size
                      : std::max(1U, static_cast<std::uint32_t>(block_size / layout.size)) * layout.size),
      position_(std::min(data.offset, Source::kEndless)),
      end_(position_ + std::min(data.size, Source::kEndless - kProbeSize)),
      previous_chunk_(position_),
      ended_(data.size == 0) {}

Damage BlockReader::damage(Damage::Kind kind, std::uint64_t offset, std::string cause) const {
    return {kind, data_->source->name(), offset, data_->cpu, std::move(cause)};
}

bool BlockReader::stop(Block& block, Damage::Kind kind, std::string cause) {
    block.damage.push_back(damage(kind, std::min(position_, data_->source->size()), std::move(cause)));
    ended_ = true;
    return true;
}

bool BlockReader::claim(Block& block) {
    block.damage.clear();
    block.address = position_;
    block.stored_size = block.size = block.start_in_chunk = 0;
    if (ended_) return false;
    try {
        return is_compressed() ? claim_chunk(block) : claim_pages(block);
    } catch (const Error& error) {
        return stop(block, Damage::Kind::Truncated, error.cause());
    }
}

bool BlockReader::claim_pages(Block& block) {
    if (position_ >= end_) return false;
    const std::uint64_t present = std::min(end_, data_->source->size());
    if (position_ >= present) {
        return stop(block, Damage::Kind::Truncated,
                    fmt::format("the file is cut short: {} bytes of data are missing", end_ - position_));
    }
    block.stored_size = block.size =
        static_cast<std::uint32_t>(std::min<std::uint64_t>(block_size_, present - position_));
    position_ += block.size;
    return true;
}

std::optional<BlockReader::ChunkHeader> BlockReader::header_in(std::string_view bytes, std::uint64_t address) const {
    if (bytes.size() < kProbeSize || !can_start(data_->compression, bytes.substr(kChunkHeaderSize)))
        return std::nullopt;
    const ChunkHeader header{traceevt::load<std::uint32_t>(as_bytes(bytes).data(), layout_.order),
                             traceevt::load<std::uint32_t>(&as_bytes(bytes)[4], layout_.order)};
    // Before trace-cmd 3.2 the size of a CPU's data left out the count, so the last chunk ends 4 bytes beyond it.
    const bool inside = chunks_left_ > 0U || address + kChunkHeaderSize + header.stored_size <= end_ + kCountSize;
    const bool sized =
        header.size > 0 && header.size <= limits::kChunkSize && header.stored_size <= 2 * header.size + 64;
    return inside && sized ? std::optional{header} : std::nullopt;
}

bool BlockReader::claim_chunk(Block& block) {
    const Source& source = *data_->source;
    if (!std::exchange(started_, true)) {
        const std::string count = source.read(position_, kCountSize);
        if (count.size() == kCountSize)
            chunks_left_ = traceevt::load<std::uint32_t>(as_bytes(count).data(), layout_.order);
        position_ += kCountSize;
    }
    const bool at_end = position_ + kChunkHeaderSize > end_;
    if (at_end && chunks_left_.value_or(0) == 0) return false;
    const std::string probe = source.read(position_, kProbeSize);
    const std::optional<ChunkHeader> header = header_in(probe, position_);
    if (header) {
        block.address = previous_chunk_ = position_;
        block.stored_size = header->stored_size;
        block.size = header->size;
        position_ += kChunkHeaderSize + header->stored_size;
        if (chunks_left_ > 0U) --*chunks_left_;
        return true;
    }
    if (at_end)
        return stop(block, Damage::Kind::Chunk,
                    fmt::format("{} chunks that the count claims are missing", *chunks_left_));
    chunks_left_.reset();
    // The fault may be in the size of the chunk before, so the search starts inside that.
    Block found;
    Unpacker unpacker;
    if (!find_block(previous_chunk_ + kCountSize + 1, end_, found, unpacker)) {
        if (probe.size() < kProbeSize) {
            return stop(
                block, Damage::Kind::Truncated,
                fmt::format("the file is cut short: {} bytes of compressed data are missing", end_ - position_));
        }
        return stop(block, Damage::Kind::Chunk,
                    "a chunk's header is damaged, or past the limit of 32 MiB; no sound chunk follows");
    }
    block.damage.push_back(damage(Damage::Kind::Chunk, position_,
                                  fmt::format("a chunk's header is damaged; going on at offset {:#x}", found.address)));
    position_ = found.address;
    return true;
}

void BlockReader::load(Block& block, Unpacker& unpacker) const {
    if (block.size == 0) return block.bytes.clear();
    const auto note = [&](Damage::Kind kind, std::uint64_t offset, std::string cause) {
        block.damage.push_back(damage(kind, offset, std::move(cause)));
    };
    const Source& source = *data_->source;
    const std::uint64_t start = block.address + (is_compressed() ? kChunkHeaderSize : 0);
    std::string& stored = is_compressed() ? unpacker.packed : block.bytes;
    stored.resize(at_most(block.stored_size, source.size() - std::min(start, source.size())));
    try {
        stored.resize(source.read_at(start, stored));
    } catch (const Error& error) {
        ended_ = ended_ || source.is_live();
        note(Damage::Kind::Page, block.address, error.cause());
        return block.bytes.clear();
    }
    if (stored.size() == block.stored_size) {
        if (!is_compressed() || unpacker.decompressor.unpack(data_->compression, stored, block.size, block.bytes))
            return;
        block.bytes.clear();
        return note(Damage::Kind::Chunk, block.address,
                    fmt::format("a chunk cannot be unpacked; its {} bytes are skipped", block.size));
    }
    if (is_compressed()) {
        unpacker.decompressor.unpack_start(data_->compression, stored, block.size, block.bytes);
        note(Damage::Kind::Truncated, block.address, "the file ends inside this chunk");
        return;
    }
    ended_ = true;
    if (!source.is_live())
        note(Damage::Kind::Truncated, start + stored.size(), "the file has shrunk since it was opened");
}

bool BlockReader::next(Block& block, Unpacker& unpacker) {
    if (!claim(block)) return false;
    load(block, unpacker);
    return true;
}

bool BlockReader::find_block(std::uint64_t from, std::uint64_t limit, Block& block, Unpacker& unpacker) const {
    constexpr std::size_t kWindow = 16 * limits::kKiB;
    constexpr int kMostTries = 256;
    const auto is_sound = [&](std::uint64_t address, std::uint32_t stored_size, std::uint32_t size) {
        block = {.address = address, .stored_size = stored_size, .size = size, .bytes = std::move(block.bytes)};
        load(block, unpacker);
        return block.damage.empty();
    };
    if (!is_compressed()) {
        const std::uint64_t address = data_->offset + round_up(from - data_->offset, layout_.size);
        return address < limit && is_sound(address, layout_.size, layout_.size);
    }
    int tries = 0;
    for (std::uint64_t start = from; start < std::min(limit, data_->source->size()); start += kWindow) {
        const std::string window = data_->source->read(start, kWindow + kProbeSize);
        for (std::size_t i = 0; i < at_most(std::min(kWindow, window.size()), limit - start); ++i) {
            const std::optional<ChunkHeader> header = header_in(std::string_view{window}.substr(i), start + i);
            if (!header || header->size % layout_.size != 0) continue;
            if (is_sound(start + i, header->stored_size, header->size)) return true;
            if (++tries == kMostTries) return false;
        }
    }
    return false;
}

bool BlockReader::seek(std::uint64_t time, const std::function<std::uint64_t(std::uint64_t)>& corrected,
                       Unpacker& unpacker) {
    if (data_->source->is_live()) return true;
    Block block;
    // The times that were seen, by their addresses.
    std::map<std::uint64_t, std::uint64_t> seen;
    const auto probe = [&](std::uint64_t from, std::uint64_t limit) {
        if (!find_block(from, limit, block, unpacker)) return false;
        // The time of an empty or damaged sub-buffer means nothing. Going back is always safe.
        const kbuf::SubBuffer page{as_bytes(block.bytes), layout_};
        if (page.used() == 0 || page.fault() != kbuf::Fault::None) return false;
        seen[block.address] = page.base_timestamp();
        return corrected(page.base_timestamp()) < time;
    };
    const auto search = [&](std::uint64_t low, std::uint64_t high, std::uint64_t& low_before) {
        while (low + 1 < high) {
            const std::uint64_t middle = low + (high - low) / 2;
            if (probe(middle, high)) {
                low_before = std::exchange(low, block.address);
            } else {
                high = middle;
            }
        }
        return low;
    };
    const std::uint64_t end = std::min(end_, data_->source->size());
    probe(position_, end);
    std::uint64_t before = position_;
    std::uint64_t found = time == 0 ? position_ : search(position_, end, before);
    // A time that is too early would have drawn the search to itself, so a second one looks only before it.
    found = search(before, found, before);
    // A clock that started anew shows in a late sub-buffer, which the search need not have met.
    probe(end - std::min((end - position_) / 16, end), end);
    if (!std::ranges::is_sorted(seen, {}, [](const auto& entry) { return entry.second; })) return false;
    if (found != position_) go_to(found);
    return true;
}

void BlockReader::go_to(std::uint64_t address) {
    position_ = previous_chunk_ = address;
    started_ = true;
    chunks_left_.reset();
}

void copy_text(const Instance& instance, const std::function<void(std::string_view)>& sink,
               const DamageHandler& on_damage) {
    if (!instance.text) return;
    BlockReader reader{*instance.text, {.order = instance.layout.order, .size = 1}};
    Unpacker unpacker;
    for (Block block; reader.next(block, unpacker);) {
        sink(block.bytes);
        std::ranges::for_each(block.damage, on_damage);
    }
}

}  // namespace traceevt
