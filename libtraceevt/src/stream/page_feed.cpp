// From one CPU's sub-buffers to records.
#include <fmt/core.h>

#include "base/limits.hpp"
#include "input/page_checks.hpp"
#include "stream/feed.hpp"

namespace traceevt {
namespace {

/// Every lane holds a block, so with many lanes each must be smaller.
std::size_t block_size_for(const Plan& plan) {
    return std::min(BlockReader::kUsualBlockSize, 8 * limits::kMiB / plan.lanes.size());
}

std::string place_in_chunk(const Block& block, std::size_t offset) {
    return fmt::format(" (byte {} of the unpacked chunk)", block.start_in_chunk + offset);
}

class PageFeed : public Feed {
public:
    PageFeed(const Plan& plan, std::size_t lane, FeedOptions options)
        : plan_(&plan),
          lane_(&plan.lanes[lane]),
          index_(static_cast<std::uint16_t>(lane)),
          options_(options),
          shift_(lane_->capture->corrections.as_shift()),
          reader_(*lane_->data, lane_->instance->layout, block_size_for(plan)) {
        constexpr std::size_t kLargestPart = 16 * limits::kKiB;
        if (options.splits_chunks && reader_.is_compressed() && reader_.block_size() <= kLargestPart) chunk_.emplace();
    }

    bool claim(LoadedBlock& load, Loader& loader) override {
        plan_->throw_if_stopped();
        if (!started_ && plan_->has_window()) seek(plan_->from, loader);
        return chunk_ ? take_part_of_chunk(load, loader) : reader_.claim(load);
    }

    void go_to(std::uint64_t address) override {
        started_ = true;
        reader_.go_to(address);
    }

    bool seek(std::uint64_t time, Loader& loader) override {
        started_ = true;
        return is_in_order_ = seek_window(reader_, *lane_, time, loader.unpacker);
    }

    [[nodiscard]] bool is_live() const override { return lane_->capture->is_live(); }

    void fill(LoadedBlock& load, Loader& loader) const override {
        if (!chunk_) reader_.load(load, loader.unpacker);
        load.count = 0;
        load.types = {};
        load.lane = index_;
        load.edges = {.ends_in_gap = load.bytes.empty() && !load.damage.empty()};
        Selector& selector = loader.selectors[lane_->file];
        const bool keeps_all = selector.keeps_all() && lane_->is_chosen && !plan_->has_window();
        for_each_page(load, lane_->instance->layout, [&](std::size_t offset, const kbuf::SubBuffer& page) {
            start_page(load, offset, page);
            const bool starts_at_loss = page.lost_events() && add_loss(load, page);
            const std::size_t first = load.count;
            const bool is_done = lane_->order() == ByteOrder::Little
                                     ? walk_plainly<ByteOrder::Little>(load, page, selector.minimum_sizes())
                                     : walk_plainly<ByteOrder::Big>(load, page, selector.minimum_sizes());
            if (!is_done) walk(load, offset, page, selector);
            const std::span<Record> records = load.records().subspan(first);
            if (records.empty()) return;
            records[0].marks = Record::FirstInPage | (starts_at_loss ? Record::AfterLoss : 0);
            if (!options_.raw_times) correct_times(records);
            if (!keeps_all) load.count = first + select(load, records, selector);
        });
        load.edges.ends_in_gap = load.edges.ends_in_gap && plan_->needs.gaps;
    }

private:
    /// A chunk's records take more room than its bytes, so only those of a few sub-buffers are made at a time.
    bool take_part_of_chunk(Block& part, Loader& loader) {
        Block& chunk = *chunk_;
        if (chunk.start_in_chunk >= chunk.bytes.size() && !reader_.next(chunk, loader.unpacker)) {
            chunk = {};
            chunk.bytes.shrink_to_fit();
            return false;
        }
        part.address = chunk.address;
        part.stored_size = std::exchange(chunk.stored_size, 0);
        part.damage = std::exchange(chunk.damage, {});
        part.bytes.assign(chunk.bytes, chunk.start_in_chunk, reader_.block_size());
        part.size = static_cast<std::uint32_t>(part.bytes.size());
        part.start_in_chunk = std::exchange(chunk.start_in_chunk, chunk.start_in_chunk + part.size);
        return true;
    }

    [[nodiscard]] std::uint64_t corrected(std::uint64_t time) const {
        const Corrections& corrections = lane_->capture->corrections;
        return corrections.is_sum() ? shift_(time) : corrections.apply(time, lane_->cpu);
    }

    [[nodiscard]] bool in_window(std::uint64_t time) const { return time >= plan_->from && time <= plan_->to; }

    /// Makes room for the page's records, and notes what its header tells.
    [[gnu::noinline]] void start_page(LoadedBlock& load, std::size_t offset, const kbuf::SubBuffer& page) const {
        constexpr std::size_t kSmallestEvent = 4 + common::kSize;
        const std::size_t most = load.count + std::min(page.used(), lane_->instance->layout.size) / kSmallestEvent + 3;
        if (load.storage.size() < most) load.storage.resize(most);

        BlockEdges& edges = load.edges;
        check_page(reader_, load, offset, page, edges);
        if (is_zeroed(page) || page.header_fault() == kbuf::Fault::UsedTooLarge) edges.ends_in_gap = true;
        if (edges.ends_in_gap || page.lost_events()) edges.stack_owners.see_loss();
        if (page.used() == 0 || page.header_fault() == kbuf::Fault::UsedTooLarge) return;

        const std::uint64_t time = corrected(page.base_timestamp());
        edges.add_page(time, is_in_order_ && time > plan_->to);
        if (std::exchange(edges.ends_in_gap, false) && plan_->needs.gaps && time >= plan_->from)
            load.storage[load.count++] = hidden_loss(time, index_);
    }

    /// The gap ends where the sub-buffer starts. True if its first event is right there.
    [[gnu::noinline]] bool add_loss(LoadedBlock& load, const kbuf::SubBuffer& page) const {
        const std::uint64_t raw = page.base_timestamp();
        if (!in_window(corrected(raw)) || !lane_->is_chosen) {
            // A gap that ends after the window can reach into it.
            if (plan_->needs.gaps && corrected(raw) >= plan_->from)
                load.storage[load.count++] = hidden_loss(corrected(raw), index_);
            return false;
        }
        load.storage[load.count++] = Record::loss(options_.raw_times ? raw : corrected(raw), index_, page.lost_count());
        const auto first = page.begin();
        return first != kbuf::SubBuffer::end() && first->timestamp() == raw;
    }

    /// One message to a block is enough: a wrong format would give one for every record.
    [[gnu::noinline]] void note_short(LoadedBlock& load, std::size_t offset, Bytes payload,
                                      const Selector& selector) const {
        if (std::ranges::count(load.damage, Damage::Kind::ShortRecord, &Damage::kind) != 0) return;
        std::string cause = selector.describe_short(payload);
        // The parts of a chunk all have its offset.
        if (load.start_in_chunk != 0) cause += place_in_chunk(load, offset);
        load.damage.push_back(
            reader_.damage(Damage::Kind::ShortRecord, reader_.file_offset(load, offset), std::move(cause)));
    }

    [[gnu::noinline]] Verdict judge(LoadedBlock& load, Bytes payload, const Selector::TypeRule& rule,
                                    Selector& selector) const {
        const Candidate candidate{payload, lane_, common::pid(payload.data(), lane_->order())};
        const Verdict own = selector.judge(rule, candidate);
        if (!rule.is_stack) return own;
        const StackOwners& owners = load.edges.stack_owners;
        std::optional<bool> kept = settled_by_name(selector, rule, candidate, own == Verdict::Kept);
        if (!kept && !owners.has_seen_owner(payload)) {
            load.edges.early_stacks.push_back(
                {payload, own == Verdict::Kept, rule.need != Need::None || plan_->needs.gaps});
            kept = true;
        }
        if (kept.value_or(owners.keeps(payload, own == Verdict::Kept))) return Verdict::Kept;
        return own == Verdict::Kept ? Verdict::Filtered : own;
    }

    void correct_times(std::span<Record> records) const {
        if (lane_->capture->corrections.is_sum() && shift_.change == 0) return;
        for (Record& record : records) record.time = corrected(record.time);
    }

    /// Marks one sub-buffer's records by their verdicts, and moves those that go on to the front. Gives their number.
    [[gnu::noinline, gnu::flatten]] std::size_t select(LoadedBlock& load, std::span<Record> records,
                                                       Selector& selector) const {
        const bool follows_owners = selector.filter().takes_stacks_along();
        const bool is_chosen = lane_->is_chosen;
        const bool has_window = plan_->has_window();
        Record* out = records.data();
        bool goes_on = false;
        for (const Record& record : records) {
            const Selector::TypeRule& rule = selector.rule_for(record.type);
            Verdict verdict = rule.uniform_verdict;
            if (!rule.is_uniform) verdict = judge(load, record.payload(), rule, selector);
            if (follows_owners && !rule.is_stack)
                load.edges.stack_owners.see_event(record.payload(), verdict == Verdict::Kept);
            *out = record;
            goes_on = deliver(*out, is_chosen ? verdict : Verdict::OfOtherTask, rule.need);
            if (has_window && !in_window(options_.raw_times ? corrected(out->time) : out->time)) goes_on = false;
            out += goes_on ? 1 : 0;
        }
        // If a gap follows, the last record tells where it starts.
        if (plan_->needs.gaps && !goes_on && out->time >= plan_->from) (out++)->hide_as_foreign();
        return static_cast<std::size_t>(out - records.data());
    }

    /// `walk` with no call in it, so that all of its state stays in registers. False, and nothing is added, if the
    /// sub-buffer has a fault or a type that is new.
    template <ByteOrder kOrder>
    [[gnu::noinline, gnu::flatten]] bool walk_plainly(LoadedBlock& load, const kbuf::SubBuffer& page,
                                                      std::span<const std::uint32_t> minimum_sizes) const {
        if (page.layout().order != kOrder || page.layout().old_format) return false;
        const std::uint16_t lane = index_;
        Record* const first = &load.storage[load.count];
        Record* out = first;
        TypeSketch types = load.types;
        kbuf::Cursor cursor = page.cursor();
        while (cursor.next()) {
            const std::byte* data = cursor.record().payload().data();
            const auto size = static_cast<std::uint32_t>(cursor.record().payload().size());
            if (size < common::kSize) return false;
            const std::uint16_t type = common::type(data, kOrder);
            if (type >= minimum_sizes.size() || size < minimum_sizes[type]) return false;
            types.add(type);
            (out++)->set_event(cursor.record().timestamp(), {data, size}, lane, type);
        }
        if (cursor.fault() != kbuf::Fault::None) return false;
        load.count += static_cast<std::size_t>(out - first);
        load.types = types;
        return true;
    }

    [[gnu::noinline]] void walk(LoadedBlock& load, std::size_t page_offset, const kbuf::SubBuffer& page,
                                Selector& selector) const {
        kbuf::Cursor cursor = page.cursor();
        while (cursor.next()) {
            const Bytes payload = cursor.record().payload();
            const bool has_type = payload.size() >= common::kSize;
            const std::uint16_t type = has_type ? common::type(payload.data(), lane_->order()) : 0;
            if (!has_type || payload.size() < selector.rule_for(type).minimum_size)
                note_short(load, page_offset + cursor.offset(), payload, selector);
            if (!has_type) continue;
            load.types.add(type);
            load.storage[load.count++].set_event(cursor.record().timestamp(), payload, index_, type);
        }
        if (cursor.fault() == kbuf::Fault::None) return;
        load.damage.push_back(page_damage(reader_, load, page_offset, cursor));
        load.edges.ends_in_gap = true;
    }

    const Plan* plan_;
    const Lane* lane_;
    std::uint16_t index_;
    FeedOptions options_;
    Corrections::Shift shift_;
    BlockReader reader_;
    /// Set if chunks are split: the one that is being handed out, whose `start_in_chunk` is that of its next part.
    std::optional<Block> chunk_;
    bool started_ = false;
    /// Whether sub-buffers after the window can be taken for its end.
    bool is_in_order_ = false;
};

}  // namespace

std::unique_ptr<Feed> make_page_feed(const Plan& plan, std::size_t lane, FeedOptions options) {
    return std::make_unique<PageFeed>(plan, lane, options);
}

bool seek_window(BlockReader& reader, const Lane& lane, std::uint64_t time, Unpacker& unpacker) {
    // A search cannot find the records of a sub-buffer that is out of order. So it is used only where it saves time.
    std::uint64_t size = 0;
    for (const CpuData& data : lane.instance->cpus) {
        size += std::min<std::uint64_t>(data.size, limits::kUnsearched + 1) * (data.is_compressed() ? 8 : 1);
        if (size > limits::kUnsearched) break;
    }
    if (size <= limits::kUnsearched) return false;
    return reader.seek(
        time, [&](std::uint64_t base) { return lane.capture->corrections.apply(base, lane.cpu); }, unpacker);
}

void check_page(const BlockReader& reader, Block& block, std::size_t offset, const kbuf::SubBuffer& page,
                BlockEdges& edges) {
    std::optional<Damage>& zeroed = edges.zeroed;
    edges.has_used_page = edges.has_used_page || page.used() != 0;
    const auto damage_at = [&](std::size_t at, std::string cause) {
        if (reader.is_compressed()) cause += place_in_chunk(block, at);
        return reader.damage(Damage::Kind::Page, reader.file_offset(block, at), std::move(cause));
    };
    if (is_zeroed(page)) {
        if (!zeroed) zeroed = damage_at(offset, "a sub-buffer is zeroed, though records follow it; its own are gone");
        return;
    }
    if (page.used() != 0 && zeroed) block.damage.push_back(*std::exchange(zeroed, std::nullopt));
    if (page.used() > reader.layout().size / 2) return;
    if (const auto size = smaller_page_size(as_bytes(block.bytes).subspan(offset), reader.layout())) {
        block.damage.push_back(
            damage_at(offset + *size,
                      fmt::format("a sub-buffer starts inside another, and is skipped; they have {} bytes and not {}",
                                  *size, reader.layout().size)));
    }
}

Damage page_damage(const BlockReader& reader, const Block& block, std::size_t page, const kbuf::Cursor& cursor) {
    const kbuf::Fault fault = cursor.fault();
    const bool in_record =
        fault == kbuf::Fault::BadLength || fault == kbuf::Fault::RecordPastEnd || fault == kbuf::Fault::PaddingPastEnd;
    const bool cut = fault == kbuf::Fault::Truncated || fault == kbuf::Fault::ShortHeader;
    const std::size_t offset = page + (in_record || fault == kbuf::Fault::Truncated ? cursor.offset() : 0);
    std::string cause{describe(fault)};
    if (fault != kbuf::Fault::LostCountOutside)
        cause += offset == page ? "; it is skipped" : "; the rest of it is skipped";
    if (reader.is_compressed()) cause += place_in_chunk(block, offset);
    return reader.damage(cut ? Damage::Kind::Truncated : Damage::Kind::Page, reader.file_offset(block, offset),
                         std::move(cause));
}

kbuf::Record stored_record(const LoadedBlock& load, const kbuf::Layout& layout, const Record& record) {
    kbuf::Cursor cursor = kbuf::SubBuffer{page_of(load, layout, record), layout}.cursor();
    while (cursor.next() && cursor.record().payload().data() != record.data) {
    }
    return cursor.record();
}

}  // namespace traceevt
