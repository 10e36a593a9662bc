#include "input/perf/sample_walk.hpp"

namespace traceevt::perf {
namespace {

/// A chain has marks among its addresses, which say whose the next ones are.
constexpr std::uint64_t kFirstMark = 0 - std::uint64_t{4095};
constexpr std::uint64_t kKernelMark = 0 - std::uint64_t{128};
constexpr std::uint64_t kUserMark = 0 - std::uint64_t{512};
/// A cookie follows this one.
constexpr std::uint64_t kDeferredMark = 0 - std::uint64_t{640};

}  // namespace

SampleWalk::SampleWalk(const PerfFile& file, DamageHandler on_damage, unsigned threads)
    : file_(&file), on_damage_(std::move(on_damage)), records_(file, on_damage_), processes_(file), deferred_(file) {
    if (file.hardware) hardware_.emplace(*file.hardware, threads);
}

const Item* SampleWalk::next() {
    if (counts_given_ < counts_.size() && next_member()) return &item_;
    while (true) {
        if (waiting_ == nullptr && !has_ended_) has_ended_ = (waiting_ = records_.next()) == nullptr;
        if (hardware_ && hardware_->peek() != nullptr && (has_ended_ || hardware_->peek()->time < records_.time())) {
            take_hardware_sample();
            return &item_;
        }
        if (has_ended_) break;
        if (see(*std::exchange(waiting_, nullptr))) return &item_;
    }
    if (total_losses_ <= placed_losses_) return nullptr;
    make_loss(std::nullopt, total_losses_ - std::exchange(placed_losses_, total_losses_));
    return &item_;
}

bool SampleWalk::see(const RawRecord& record) {
    if (records_.time() != 0 && records_.time() != UINT64_MAX) last_time_ = records_.time();
    switch (record.type) {
        case Sample: return see_sample(record);
        case Lost:
        case LostSamples:
        case HardwareData: return see_loss(record);
        case DeferredChain: deferred_.pass(record); return false;
        default: processes_.see(record); return false;
    }
}

void SampleWalk::make_loss(std::optional<std::uint32_t> cpu, std::optional<std::uint64_t> count) {
    item_.fields = {.time = last_time_, .cpu = cpu, .period = count};
}

bool SampleWalk::see_loss(const RawRecord& record) {
    constexpr std::uint16_t kDroppedByFilter = 1U << 15;
    constexpr std::uint64_t kTruncated = 1;
    Words words{record.body, file_->order};
    Fields fields;
    read_fields(*file_, record, fields);
    if (record.type == HardwareData) {
        words.take(16);
        make_loss(fields.cpu, std::nullopt);
        return hardware_ && (words.u64() & kTruncated) != 0;
    }
    if (record.type == LostSamples && (record.misc & kDroppedByFilter) != 0) return false;
    if (record.type == Lost) words.u64();
    const std::uint64_t count = words.u64();
    // Those with no time are perf's totals at the end, which take in the losses that were placed before.
    const bool is_total = record.type == LostSamples && records_.time() == 0;
    if (is_total) total_losses_ += count;
    if (record.type == Lost) placed_losses_ += count;
    make_loss(fields.cpu, count);
    return !is_total;
}

void SampleWalk::place_task(Mode mode) {
    item_.task = processes_.name_of(item_.fields.tid);
    processes_.turn_to(item_.fields.pid, mode);
    item_.chain.clear();
    item_.chain_keys.clear();
}

void SampleWalk::add_frames(Bytes frames, Mode mode, bool may_defer) {
    for (Words words{frames, file_->order}; !words.rest().empty();) {
        const std::uint64_t address = words.u64();
        if (address < kFirstMark) {
            item_.chain.push_back(address);
            item_.chain_keys.push_back(processes_.key_of(address, mode));
        } else if (address != kDeferredMark) {
            mode = address == kKernelMark ? Mode::Kernel : address == kUserMark ? Mode::User : Mode::Other;
        } else {
            if (may_defer) add_frames(deferred_.find(words.u64()), Mode::User, false);
            return;
        }
    }
}

bool SampleWalk::see_sample(const RawRecord& record) {
    Fields& fields = item_.fields;
    if (!read_fields(*file_, record, fields)) {
        on_damage_(bad_sample(*file_, record.offset));
        return false;
    }
    item_.offset = record.offset;
    place_task(record.mode());
    item_.ip_key = (fields.event->sample_type & Ip) != 0 ? processes_.key_of(fields.ip, record.mode()) : 0;
    add_frames(fields.call_chain, record.mode(), true);
    if (fields.counts.empty()) return true;
    counts_.clear();
    counts_given_ = 0;
    sampled_ = fields.event;
    Words words{fields.counts, file_->order};
    read_counts(words, sampled_->read_format, &counts_);
    // With no ids, the counts of one CPU cannot be told from another's.
    if (counts_.empty() || !counts_[0].id) counts_.clear();
    return counts_.empty() || next_member();
}

/// A sample that reads a group stands for one of each member that has advanced, which weighs that change.
bool SampleWalk::next_member() {
    Fields& fields = item_.fields;
    while (counts_given_ < counts_.size()) {
        const Count& count = counts_[counts_given_++];
        const auto known = file_->ids.find(*count.id);
        if (known == file_->ids.end()) continue;
        fields.event = &file_->events[known->second];
        std::uint64_t& last = last_counts_[{*count.id, sampled_->inherited ? fields.tid : 0}];
        // A thread that has the id of an earlier one starts anew.
        fields.period = count.value - (count.value < last ? 0 : last);
        last = count.value;
        if (fields.event->made_type != nullptr ? fields.period != 0U : fields.event == sampled_) return true;
    }
    return false;
}

void SampleWalk::take_hardware_sample() {
    const pt::Sample sample = hardware_->take();
    if (sample.time != pt::kNoTime) last_time_ = std::max(last_time_, sample.time);
    item_.fields = {.event = sample.event,
                    .time = sample.time == pt::kNoTime ? last_time_ : sample.time,
                    .cpu = sample.cpu,
                    .pid = sample.task.pid,
                    .tid = sample.task.tid,
                    .ip = sample.ip,
                    .address = sample.to};
    if (sample.event == nullptr) return;
    item_.fields.period = sample.period;
    item_.offset = sample.offset;
    const auto mode_of = [](std::uint64_t address) { return address >> 63 != 0 ? Mode::Kernel : Mode::User; };
    place_task(mode_of(sample.ip));
    item_.ip_key = processes_.key_of(sample.ip, mode_of(sample.ip));
    item_.address_key = sample.to == 0 ? 0 : processes_.key_of(sample.to, mode_of(sample.to));
}

}  // namespace traceevt::perf
