#include "input/perf/records.hpp"

#include <fmt/core.h>

#include "base/limits.hpp"

namespace traceevt::perf {
namespace {

constexpr std::size_t kHeaderSize = 8;
constexpr std::size_t kBufferSize = 256 * limits::kKiB;

}  // namespace

RecordReader::RecordReader(const PerfFile& file, DamageHandler on_damage, bool unpacks)
    : file_(&file),
      on_damage_(std::move(on_damage)),
      unpacks_(unpacks),
      source_(file.source.get()),
      position_(file.data_offset),
      end_(file.data_offset + file.data_size) {}

void RecordReader::report(Damage::Kind kind, std::uint64_t offset, std::string cause) const {
    on_damage_(file_->damage(kind, offset, std::move(cause)));
}

[[gnu::always_inline]] inline RecordReader::Header RecordReader::header_in(std::string_view bytes) const {
    if (bytes.size() < kHeaderSize) return {};
    const std::byte* at = as_bytes(bytes).data();
    Header header{load<std::uint32_t>(at, file_->order), load<std::uint16_t>(at + 6, file_->order),
                  load<std::uint16_t>(at + 4, file_->order)};
    // simpleperf keeps the high half of a size in place of the flags.
    if (header.type > Simpleperf) header.size |= std::uint32_t{header.misc} << 16;
    const bool known = header.type % Simpleperf > 0 && header.type % Simpleperf < 128 && header.type < 2 * Simpleperf;
    return known && header.size >= kHeaderSize && header.size <= limits::kSectionSize ? header : Header{};
}

std::string_view RecordReader::bytes_at(std::uint64_t offset, std::size_t size) {
    if (offset < buffer_start_ || offset + size > buffer_start_ + buffer_.size()) {
        buffer_start_ = offset;
        buffer_.resize(at_most(std::max(size, kBufferSize), end_ - std::min(offset, end_)));
        buffer_.resize(source_->read_at(offset, buffer_));
    }
    return std::string_view{buffer_}.substr(static_cast<std::size_t>(offset - buffer_start_), size);
}

void RecordReader::search_from(std::uint64_t start) {
    constexpr int kRow = 4;
    for (position_ = start; position_ + kHeaderSize <= end_; ++position_) {
        const std::string_view window = bytes_at(position_, kHeaderSize);
        if (window.size() < kHeaderSize) break;
        Header header = header_in(window);
        std::uint64_t at = position_;
        for (int count = 0; header && header.size % 4 == 0 && header.type < Simpleperf; ++count) {
            at += header.size;
            if (count == kRow || at == end_) return;
            header = at < end_ ? header_in(source_->read(at, kHeaderSize)) : Header{};
        }
    }
    position_ = end_;
}

bool RecordReader::next_stored() {
    while (position_ < end_) {
        const std::uint64_t offset = position_;
        const Header header = header_in(bytes_at(offset, kHeaderSize));
        const std::string_view bytes = header && header.size <= end_ - offset ? bytes_at(offset, header.size) : "";
        if (bytes.empty() || bytes.size() < header.size) {
            const bool cut =
                header || end_ - offset < kHeaderSize || bytes_at(offset, kHeaderSize).size() < kHeaderSize;
            search_from(offset + 1);
            report(
                cut && position_ == end_ ? Damage::Kind::Truncated : Damage::Kind::Page, base_ + offset,
                fmt::format("a record is {}; {} bytes are skipped", cut ? "cut short" : "damaged", position_ - offset));
            continue;
        }
        record_ = {header.type, as_bytes(bytes).subspan(kHeaderSize), base_ + offset, 0, header.misc};
        if (header.type == HardwareTrace && record_.body.size() >= 8)
            record_.trailing_size = load(record_.body.data(), 8, file_->order);
        if (header.type == TracingData && record_.body.size() >= 4 && record_.body.size() <= 8) {
            record_.trailing_size = load(record_.body.data(), 4, file_->order);
        }
        position_ += header.size;
        if (record_.trailing_size > end_ - position_)
            report(Damage::Kind::Truncated, record_.offset, "the data of this record is cut short");
        position_ += std::min(record_.trailing_size, end_ - position_);
        return true;
    }
    return false;
}

void RecordReader::start_unpacking() {
    packed_ = as_text(record_.body);
    if (record_.type == Compressed2 && packed_.size() >= 8)
        packed_ = packed_.substr(8, at_most(packed_.size(), load(record_.body.data(), 8, file_->order)));
    may_unpack_more_ = !stream_is_broken_;
}

/// All compressed records are one stream, and the records inside it can span them.
bool RecordReader::next_unpacked() {
    while (true) {
        const std::string_view rest = std::string_view{unpacked_}.substr(unpacked_used_);
        const Header header = header_in(rest);
        if (header && header.size <= rest.size()) {
            record_ = {header.type, as_bytes(rest).subspan(kHeaderSize, header.size - kHeaderSize), record_.offset, 0,
                       header.misc};
            unpacked_used_ += header.size;
            return true;
        }
        if (!may_unpack_more_ && (header || rest.size() < kHeaderSize)) return false;
        const bool sound = header || rest.size() < kHeaderSize;
        unpacked_.erase(0, std::exchange(unpacked_used_, 0));
        const std::size_t before = unpacked_.size();
        if (!sound || !decompressor_.unpack_more(packed_, kBufferSize, unpacked_)) {
            report(Damage::Kind::Chunk, record_.offset,
                   "compressed records are damaged; all later ones depend on them and are skipped");
            stream_is_broken_ = true;
            unpacked_.clear();
        }
        may_unpack_more_ = !stream_is_broken_ && (!packed_.empty() || unpacked_.size() - before == kBufferSize);
    }
}

/// False after the last.
bool RecordReader::next_file() {
    if (std::exchange(unpacked_used_, unpacked_.size()) < unpacked_.size())
        report(Damage::Kind::Truncated, record_.offset, "the compressed data ends inside a record");
    if (thread_files_read_ == file_->thread_files.size()) return false;
    base_ += source_->size();
    source_ = file_->thread_files[thread_files_read_++].get();
    position_ = buffer_start_ = 0;
    end_ = source_->size();
    buffer_.clear();
    decompressor_ = {};
    stream_is_broken_ = false;
    return true;
}

const RawRecord* RecordReader::next() {
    joined_.clear();
    while (true) {
        if ((may_unpack_more_ || unpacked_used_ < unpacked_.size()) && next_unpacked()) return &record_;
        if (!next_stored()) {
            if (!next_file()) return nullptr;
        } else if (unpacks_ && (record_.type == Compressed || record_.type == Compressed2)) {
            start_unpacking();
        } else if (record_.type == Split) {
            if (joined_.size() < limits::kSectionSize) joined_ += as_text(record_.body);
        } else if (const Header whole = record_.type == SplitEnd ? header_in(joined_) : Header{}) {
            record_ = {whole.type, as_bytes(joined_).subspan(kHeaderSize), record_.offset, 0, whole.misc};
            return &record_;
        } else {
            return &record_;
        }
    }
}

}  // namespace traceevt::perf
