#include "input/perf/ordered_records.hpp"

#include "base/large_memory.hpp"

namespace traceevt::perf {

OrderedRecords::OrderedRecords(const PerfFile& file, const DamageHandler& on_damage, std::size_t memory)
    : file_(&file), reader_(file, on_damage), memory_(memory) {}

bool OrderedRecords::hold(const RawRecord& record) {
    const std::uint64_t time = time_ = time_of(*file_, record);
    if (time == 0 || time == UINT64_MAX || record.body.size() > UINT16_MAX) return false;
    held_.push_back({time, record.offset, static_cast<std::uint32_t>(bytes_.size()),
                     static_cast<std::uint16_t>(record.body.size()), static_cast<std::uint16_t>(record.type),
                     record.misc});
    if (bytes_.size() + record.body.size() > bytes_.capacity()) reserve_large(bytes_, 2 * bytes_.size() + UINT16_MAX);
    bytes_ += as_text(record.body);
    latest_ = std::max(latest_, time);
    if (bytes_.size() + held_.size() * sizeof(Held) > memory_) spill();
    return true;
}

RawRecord OrderedRecords::record_of(const Held& held) const {
    return {held.type, as_bytes(bytes_).subspan(held.start, held.size), held.offset, 0, held.misc};
}

void OrderedRecords::spill() {
    release_until(0);
    for (const Held& held : held_) spilled_.add(record_of(held), held.time);
    spilled_.end_run();
    held_.clear();
    bytes_.clear();
    sorted_ = 0;
}

bool OrderedRecords::has_spilled_record_to_give() const {
    return !spilled_.empty() && spilled_.next_time() <= (given_ < released_ ? held_[given_].time : settled_);
}

void OrderedRecords::release_until(std::uint64_t time) {
    const auto earlier = [](const Held& a, const Held& b) { return a.time < b.time; };
    const auto fresh = held_.begin() + static_cast<std::ptrdiff_t>(sorted_);
    if (!std::is_sorted(fresh, held_.end(), earlier)) std::stable_sort(fresh, held_.end(), earlier);
    std::inplace_merge(held_.begin(), fresh, held_.end(), earlier);
    settled_ = time;
    sorted_ = held_.size();
    released_ = static_cast<std::size_t>(std::ranges::upper_bound(held_, time, {}, &Held::time) - held_.begin());
}

void OrderedRecords::forget_released() {
    held_.erase(held_.begin(), held_.begin() + static_cast<std::ptrdiff_t>(released_));
    // Moving what is left costs as much as there is of it, so that waits until most of the bytes are dead.
    std::size_t live = 0;
    for (const Held& held : held_) live += held.size;
    if (bytes_.size() >= 2 * live || bytes_.size() > memory_ / 2) {
        spare_bytes_.clear();
        reserve_large(spare_bytes_, bytes_.size());
        for (Held& held : held_) {
            spare_bytes_.append(bytes_, std::exchange(held.start, static_cast<std::uint32_t>(spare_bytes_.size())),
                                held.size);
        }
        bytes_.swap(spare_bytes_);
    }
    sorted_ = held_.size();
    released_ = given_ = 0;
}

const RawRecord* OrderedRecords::next() {
    while (given_ == released_ && !has_spilled_record_to_give()) {
        if (released_ != 0) forget_released();
        const RawRecord* record = reader_.next();
        if (record == nullptr) {
            if (held_.empty() && spilled_.empty()) return nullptr;
            release_until(UINT64_MAX);
        } else if (record->type == FinishedRound) {
            // Each of several files has rounds of its own.
            if (file_->thread_files.empty()) release_until(std::exchange(latest_of_last_round_, latest_));
        } else if (record->type >= Attribute) {
            time_ = 0;
            return record;
        } else if (!hold(*record)) {
            return record;
        }
    }
    if (has_spilled_record_to_give()) {
        spilled_.take(record_, time_);
        return &record_;
    }
    const Held& held = held_[given_++];
    record_ = record_of(held);
    time_ = held.time;
    return &record_;
}

}  // namespace traceevt::perf
