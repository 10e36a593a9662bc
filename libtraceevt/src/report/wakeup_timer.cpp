#include "report/wakeup_timer.hpp"

#include <fmt/core.h>

namespace traceevt {

WakeupTimer::WakeupTimer(const Plan& plan) : plan_(&plan) {
    for (std::size_t file = 0; file < plan.captures.size(); ++file) schedulers_.emplace_back(plan, plan, file, false);
}

void WakeupTimer::look_at(const RecordBatch& batch, const Merger& merger) {
    for (Scheduler& scheduler : schedulers_) scheduler.look_at(batch, merger);
}

std::optional<std::uint64_t> WakeupTimer::see(const Record& record) {
    constexpr std::int32_t kFirstNormalPriority = 100;
    Scheduler& scheduler = schedulers_[plan_->lanes[record.lane].file];
    const Wait* wait = scheduler.see(record);
    if (wait == nullptr || !wait->wakeup || scheduler.doubt_about(*wait, *wait->wakeup) != BlindSpots::Doubt::None)
        return std::nullopt;
    const std::uint64_t latency = wait->end - *wait->wakeup;
    if (!scheduler.is_picked(*wait)) return latency;
    all_.add(latency, wait->end);
    if (wait->priority.value_or(kFirstNormalPriority) < kFirstNormalPriority) real_time_.add(latency, wait->end);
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
