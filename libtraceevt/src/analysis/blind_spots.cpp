#include "analysis/blind_spots.hpp"

namespace traceevt {

BlindSpots::BlindSpots(const Plan& plan)
    : has_samples_(plan.captures[0]->perf != nullptr), last_times_(plan.lanes.size()), noted_ends_(plan.lanes.size()) {
    if (has_samples_) {
        // All CPUs share one stream there, so no look ahead can show a gap that has begun.
        for_each_block(plan, {}, [&](const Load& /*load*/, std::span<Record> records) {
            for (const Record& record : records) see(record);
        });
        return;
    }
    const Plan whole{*plan.captures[0]};
    const std::vector<std::optional<TimeSpan>> spans = lane_spans(whole, true);
    for (std::size_t i = 0; i < spans.size(); ++i) {
        const Lane& lane = whole.lanes[i];
        const std::optional<TimeSpan>& span = spans[i];
        const bool chosen = std::ranges::count(plan.groups, lane.instance, &Plan::Group::instance) != 0;
        // Where the statistics show that nothing was overwritten, a CPU that starts late was only quiet.
        if (span && chosen && lane.instance->statistic(lane.cpu, "overrun") != 0U)
            all_cpus_from_ = std::max(all_cpus_from_, span->first);
    }
}

void BlindSpots::see(const Record& record) {
    if (!record.has(Record::Loss)) {
        last_times_[record.lane] = record.time;
    } else if (std::exchange(noted_ends_[record.lane], record.time) != record.time) {
        coming_.emplace(last_times_[record.lane], record.time);
    }
}

void BlindSpots::look_at(const Batch& batch, const Merger& merger) {
    if (has_samples_) return;
    for (const Record& record : batch.records) see(record);
    for (std::size_t run = 0; run < merger.size(); ++run) {
        if (const Record* next = merger.head(run); next != nullptr && next->has(Record::Loss)) see(*next);
    }
}

bool BlindSpots::has_loss_between(std::uint64_t start, std::uint64_t end) {
    for (; !coming_.empty() && coming_.top().first < end; coming_.pop())
        latest_end_ = std::max(latest_end_, coming_.top().second);
    return latest_end_ > start;
}

}  // namespace traceevt
