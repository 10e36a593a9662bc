#include "report/wakeup_timer.hpp"

#include <fmt/core.h>

namespace traceevt {

WakeupTimer::WakeupTimer(const Plan& plan) : plan_(&plan) {
    for (const Capture* capture : plan.captures) {
        const auto find = [&](std::string_view name) { return capture->catalog.find("sched", name); };
        types_.push_back({find("sched_wakeup"), find("sched_wakeup_new"), find("sched_switch")});
    }
}

std::optional<std::uint64_t> WakeupTimer::see(const Record& record) {
    constexpr std::int64_t kFirstNormalPriority = 100;
    if (record.has(Record::Loss)) {
        woken_ = {};
        return std::nullopt;
    }
    const std::uint32_t file = plan_->lanes[record.lane].file;
    const auto is = [&](const EventType* type) { return type != nullptr && type->id() == record.type; };
    const auto number = [&](const EventType* type, std::string_view name) {
        const Field* field = type->find_field(name);
        return field == nullptr ? std::nullopt : field->number(record.payload());
    };
    const auto key = [&](std::uint64_t pid) { return std::uint64_t{file} << 32 | (pid & UINT32_MAX); };
    const Types& types = types_[file];
    for (const EventType* type : {types.wakeup, types.wakeup_new}) {
        const auto pid = is(type) && number(type, "success") != 0U ? number(type, "pid") : std::nullopt;
        if (pid) woken_[key(*pid)] = record.time;
    }
    if (!is(types.context_switch)) return std::nullopt;
    // A task that is woken while it still runs is not waiting for the next switch to it.
    if (const auto previous = number(types.context_switch, "prev_pid")) woken_.erase(key(*previous));
    const auto next = number(types.context_switch, "next_pid");
    const auto found = next ? woken_.find(key(*next)) : woken_.end();
    if (found == woken_.end()) return std::nullopt;
    const std::uint64_t latency = record.time - std::min(record.time, found->second);
    woken_.erase(found);
    all_.add(latency, record.time);
    const auto priority = number(types.context_switch, "next_prio");
    if (priority && static_cast<std::int64_t>(*priority) < kFirstNormalPriority) real_time_.add(latency, record.time);
    return latency;
}

void WakeupTimer::Totals::add(std::uint64_t latency, std::uint64_t time) {
    if (count == 0 || latency > most.first) most = {latency, time};
    if (count == 0 || latency < least.first) least = {latency, time};
    ++count;
    sum += latency;
}

std::string WakeupTimer::Totals::text() const {
    const auto usecs = [](std::uint64_t time) {
        return fmt::format("{}.{:03} usecs", time / kMicrosecond, time % kMicrosecond);
    };
    const auto at = [&](std::pair<std::uint64_t, std::uint64_t> worst) {
        const std::uint64_t time = worst.second + kMicrosecond / 2;
        return fmt::format("{} at timestamp: {}.{:06}", usecs(worst.first), time / kSecond,
                           time % kSecond / kMicrosecond);
    };
    return fmt::format("\nAverage wakeup latency: {}\nMaximum Latency: {}\nMinimum Latency: {}\n\n",
                       usecs(static_cast<std::uint64_t>(sum / count)), at(most), at(least));
}

std::string WakeupTimer::summary() const {
    if (all_.count == 0) return "";
    return all_.text() + (real_time_.count == 0 ? "" : "RT task timings:\n" + real_time_.text());
}

}  // namespace traceevt
