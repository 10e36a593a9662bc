// From one CPU's sub-buffers to records.
#include <fmt/core.h>

#include "base/limits.hpp"
#include "stream/feed.hpp"

namespace traceevt {
namespace {

/// Every lane holds a block, so with many lanes each must be smaller.
std::size_t block_size_for(const Plan& plan) {
    return std::min(BlockReader::kUsualBlockSize, 8 * limits::kMiB / plan.lanes.size());
}

class PageFeed : public Feed {
public:
    PageFeed(const Plan& plan, std::size_t lane, FeedOptions options)
        : plan_(&plan),
          lane_(&plan.lanes[lane]),
          index_(static_cast<std::uint16_t>(lane)),
          options_(options),
          reader_(*lane_->stretch, lane_->instance->layout, block_size_for(plan)) {}

    bool claim(Load& load, Loader& loader) override {
        if (!std::exchange(started_, true) && plan_->from != 0) seek(plan_->from, loader);
        return reader_.claim(load);
    }

    void go_to(std::uint64_t address) override {
        started_ = true;
        reader_.go_to(address);
    }

    void seek(std::uint64_t time, Loader& loader) override {
        started_ = true;
        reader_.seek([&](std::uint64_t base) { return corrected(base) < time; }, loader.unpacker);
    }

    void fill(Load& load, Loader& loader) const override {
        reader_.load(load, loader.unpacker);
        load.count = 0;
        load.lane = index_;
        load.last_kept.reset();
        Selector& selector = loader.selectors[lane_->file];
        const bool plain = selector.filter().keeps_all() && plan_->from == 0 && plan_->to == UINT64_MAX &&
                           lane_->capture->corrections.is_sum() && !options_.raw_times;
        std::size_t late_pages = 0;
        std::size_t pages = 0;
        for_each_page(load, lane_->instance->layout, [&](std::size_t offset, const kbuf::SubBuffer& page) {
            pages += page.used() > 0 ? 1U : 0U;
            late_pages += page.used() > 0 && corrected(page.base_timestamp()) > plan_->to ? 1U : 0U;
            plain ? walk<true>(load, offset, page, selector) : walk<false>(load, offset, page, selector);
        });
        load.past_window = pages > 0 && late_pages == pages && load.count == 0 && load.damage.empty();
    }

private:
    [[nodiscard]] std::uint64_t corrected(std::uint64_t time) const {
        const Corrections& corrections = lane_->capture->corrections;
        return corrections.is_sum() ? time + corrections.sum_of_offsets() : corrections.apply(time, lane_->cpu);
    }
    [[nodiscard]] bool in_window(std::uint64_t time) const { return time >= plan_->from && time <= plan_->to; }

    [[gnu::noinline]] static void grow(Load& load, std::size_t size) { load.storage.resize(size); }

    /// The gap ends where the sub-buffer starts. True if its first event is right there.
    [[gnu::noinline]] bool add_loss(Load& load, const kbuf::SubBuffer& page) const {
        const std::uint64_t raw = page.base_timestamp();
        load.last_kept = false;
        if (!in_window(corrected(raw))) return false;
        load.storage[load.count++] = {.time = options_.raw_times ? raw : corrected(raw),
                                      .marks = Record::Loss,
                                      .lane = index_,
                                      .note = page.lost_count().value_or(Record::kUnknownCount)};
        const auto first = page.begin();
        return first != kbuf::SubBuffer::end() && first->timestamp() == raw;
    }

    /// One message to a block is enough: a wrong format would give one for every record.
    [[gnu::noinline]] void note_short(Load& load, std::size_t offset, Bytes payload, const Selector& selector) const {
        if (std::ranges::count(load.damage, Damage::Kind::ShortRecord, &Damage::kind) != 0) return;
        load.damage.push_back(reader_.damage(Damage::Kind::ShortRecord, reader_.file_offset(load, offset),
                                             selector.describe_short(payload)));
    }

    /// Whether to deliver a record, and with which marks.
    [[gnu::always_inline]] bool select(Load& load, Record& record, const Selector::TypeRule& rule,
                                       Selector& selector) const {
        const std::uint64_t time = corrected(record.time);
        if (!options_.raw_times) record.time = time;
        bool kept = in_window(time) && selector.keeps(rule, record.payload(), lane_->cpu);
        const EventType* stack = selector.filter().following_stack();
        if (stack != nullptr && record.type == stack->id()) [[unlikely]] {
            if (!load.last_kept) record.set(Record::Tentative);
            kept = in_window(time) && load.last_kept.value_or(true);
            load.last_kept = false;
        } else {
            load.last_kept = kept;
        }
        if (kept || !options_.keep_hidden) return kept;
        record.set(Record::Hidden);
        return in_window(time);
    }

    template <bool kPlain>
    [[gnu::noinline, gnu::flatten]] void walk(Load& load, std::size_t page_offset, const kbuf::SubBuffer& page,
                                              Selector& selector) const {
        constexpr std::size_t kSmallestEvent = 4 + common::kSize;
        const std::size_t most = load.count + std::min(page.used(), lane_->instance->layout.size) / kSmallestEvent + 2;
        if (load.storage.size() < most) grow(load, most);
        std::uint8_t marks = Record::FirstInPage;
        if (page.lost_events() && add_loss(load, page)) marks |= Record::AfterLoss;

        const std::uint64_t offset = kPlain ? lane_->capture->corrections.sum_of_offsets() : 0;
        const ByteOrder order = lane_->order();
        const std::uint16_t lane = index_;
        Record* out = &load.storage[load.count];
        kbuf::Cursor cursor = page.cursor();
        while (cursor.next()) {
            const Bytes payload = cursor.record().payload();
            if (payload.size() < common::kSize) [[unlikely]] {
                note_short(load, page_offset + cursor.offset(), payload, selector);
                continue;
            }
            const std::uint16_t type = common::type(payload.data(), order);
            const Selector::TypeRule& rule = selector.rule_for(type);
            if (payload.size() < rule.minimum_size) [[unlikely]] {
                note_short(load, page_offset + cursor.offset(), payload, selector);
            }
            out->time = cursor.record().timestamp() + offset;
            out->data = payload.data();
            out->size = static_cast<std::uint32_t>(payload.size()) & 0xffffffU;
            out->marks = std::exchange(marks, 0);
            out->lane = lane;
            out->type = type;
            out->note = 0;
            if (kPlain || select(load, *out, rule, selector)) ++out;
        }
        load.count = static_cast<std::size_t>(out - load.storage.data());
        if (cursor.fault() != kbuf::Fault::None) note_fault(load, page_offset, page);
    }

    /// It walks the page again, so that the cursor of the first walk can stay in registers.
    [[gnu::noinline]] void note_fault(Load& load, std::size_t page_offset, const kbuf::SubBuffer& page) const {
        kbuf::Cursor cursor = page.cursor();
        while (cursor.next_raw()) {
        }
        load.damage.push_back(page_damage(reader_, load, page_offset, cursor));
    }

    const Plan* plan_;
    const Lane* lane_;
    std::uint16_t index_;
    FeedOptions options_;
    BlockReader reader_;
    bool started_ = false;
};

}  // namespace

std::unique_ptr<Feed> make_page_feed(const Plan& plan, std::size_t lane, FeedOptions options) {
    return std::make_unique<PageFeed>(plan, lane, options);
}

Damage page_damage(const BlockReader& reader, const Block& block, std::size_t page, const kbuf::Cursor& cursor) {
    const kbuf::Fault fault = cursor.fault();
    const bool in_record = fault == kbuf::Fault::BadLength || fault == kbuf::Fault::RecordPastEnd;
    const bool cut = fault == kbuf::Fault::Truncated || fault == kbuf::Fault::ShortHeader;
    const std::size_t offset = page + (in_record || fault == kbuf::Fault::Truncated ? cursor.offset() : 0);
    std::string cause{describe(fault)};
    if (fault != kbuf::Fault::LostCountOutside)
        cause += offset == page ? "; it is skipped" : "; the rest of it is skipped";
    if (reader.is_compressed()) cause += fmt::format(" (byte {} of the unpacked chunk)", offset);
    return reader.damage(cut ? Damage::Kind::Truncated : Damage::Kind::Page, reader.file_offset(block, offset),
                         std::move(cause));
}

kbuf::Record stored_record(const Load& load, const kbuf::Layout& layout, const Record& record) {
    kbuf::Cursor cursor = kbuf::SubBuffer{page_of(load, layout, record), layout}.cursor();
    while (cursor.next() && cursor.record().payload().data() != record.data) {
    }
    return cursor.record();
}

}  // namespace traceevt
