#include "spans/blind_spots.hpp"

namespace traceevt {

BlindSpots::BlindSpots(const Plan& plan, const std::set<const Instance*>& instances) {
    for (const Lane& lane : plan.lanes)
        lanes_.push_back({.counts = lane.has_subbuffers() && instances.contains(lane.instance)});
    for (const Plan::Group& group : plan.groups) {
        if (!instances.contains(group.instance) || group.capture->is_live()) continue;
        if (!group.capture->has_subbuffers()) {
            find_gaps_between_samples(*group.capture);
        } else {
            find_late_cpus(*group.capture, *group.instance);
        }
    }
}

/// All CPUs share one stream there, so no look ahead can show a gap that has begun.
void BlindSpots::find_gaps_between_samples(const Capture& capture) {
    if (!capture.may_have_gaps) return;
    const Plan whole = Plan{capture}.with({.gaps = true});
    std::vector<LaneState> lanes(whole.lanes.size());
    for_each_block(whole, {}, [&](const LoadedBlock& /*load*/, std::span<Record> records) {
        for (const Record& record : records) see(record, lanes[record.lane]);
    });
}

void BlindSpots::find_late_cpus(const Capture& capture, const Instance& instance) {
    const Plan whole{capture, {.instance = instance.name}};
    const std::vector<std::optional<TimeSpan>> spans = lane_spans(whole, true);
    for (std::size_t i = 0; i < spans.size(); ++i) {
        // Where the statistics show that nothing was overwritten, a CPU that starts late was only quiet.
        if (spans[i] && instance.statistic(whole.lanes[i].cpu, "overrun") != 0U)
            all_cpus_from_ = std::max(all_cpus_from_, spans[i]->first);
    }
}

void BlindSpots::see(const Record& record, LaneState& lane) {
    if (!record.has(Record::Loss)) {
        lane.last_time = record.time;
    } else if (std::exchange(lane.noted_end, record.time) != record.time) {
        coming_.emplace(lane.last_time, record.time);
    }
}

void BlindSpots::look_at(const RecordBatch& batch, const Merger& merger) {
    for (const Record& record : batch.records) {
        if (LaneState& lane = lanes_[record.lane]; lane.counts) see(record, lane);
    }
    for (std::size_t run = 0; run < merger.size(); ++run) {
        const Record* next = merger.head(run);
        if (next != nullptr && next->has(Record::Loss) && lanes_[next->lane].counts) see(*next, lanes_[next->lane]);
    }
}

BlindSpots::Doubt BlindSpots::doubt_about(std::uint64_t start, std::uint64_t end) {
    for (; !coming_.empty() && coming_.top().first < end; coming_.pop())
        latest_end_ = std::max(latest_end_, coming_.top().second);
    if (start < all_cpus_from_) return Doubt::BeforeAllCpus;
    return latest_end_ > start ? Doubt::AcrossLoss : Doubt::None;
}

}  // namespace traceevt
