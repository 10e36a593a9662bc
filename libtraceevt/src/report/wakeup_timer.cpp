#include "report/wakeup_timer.hpp"

#include <fmt/core.h>

namespace traceevt {

WakeupTimer::WakeupTimer(const Plan& plan) : plan_(&plan) {
    for (std::size_t file = 0; file < plan.captures.size(); ++file) files_.emplace_back(plan, file);
}

void WakeupTimer::look_at(const RecordBatch& batch, const Merger& merger) {
    for (File& file : files_) file.blind_spots.look_at(batch, merger);
}

std::optional<std::uint64_t> WakeupTimer::see(const Record& record) {
    constexpr std::int32_t kFirstNormalPriority = 100;
    // The record that tells where a gap starts can lie after the window.
    if (record.has(Record::Loss) || record.time > plan_->to) return std::nullopt;
    const Lane& lane = plan_->lanes[record.lane];
    File& file = files_[lane.file];
    if (const SchedulerEvent* event = file.events.read(record, lane)) file.model.see(*event);
    const Wait* wait = std::exchange(file.ended, nullptr);
    if (wait == nullptr || !wait->wakeup ||
        file.blind_spots.doubt_about(*wait->wakeup, wait->end) != BlindSpots::Doubt::None)
        return std::nullopt;
    const std::uint64_t latency = wait->end - *wait->wakeup;
    if (!file.picker.picks(wait->first.match, wait->task.pid, wait->task.name.view(), wait->cpu)) return latency;
    all_.add(latency, wait->end);
    if (wait->task.priority.value_or(kFirstNormalPriority) < kFirstNormalPriority) real_time_.add(latency, wait->end);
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
