#pragma once

#include <queue>

#include "stream/survey.hpp"

namespace traceevt {

/// The times at which some CPU's events are missing. A span that reaches into one may not be a true span.
class BlindSpots {
public:
    enum class Doubt : std::uint8_t { None, AcrossLoss, BeforeAllCpus };

    /// For these instances of a plan that has `Needs::gaps` and `Needs::all_cpus`.
    BlindSpots(const Plan& plan, const std::set<const Instance*>& instances);

    /// Call this for each batch before asking about its records. A gap is marked at its end, so it looks ahead.
    void look_at(const RecordBatch& batch, const Merger& merger);
    /// `end` must not go down from call to call.
    Doubt doubt_about(std::uint64_t start, std::uint64_t end);

private:
    using Gap = std::pair<std::uint64_t, std::uint64_t>;
    struct LaneState {
        bool counts = false;
        std::uint64_t last_time = 0;
        std::uint64_t noted_end = 0;
    };

    void see(const Record& record, LaneState& lane);
    void find_gaps_between_samples(const Capture& capture);
    void find_late_cpus(const Capture& capture, const Instance& instance);

    std::uint64_t all_cpus_from_ = 0;
    std::vector<LaneState> lanes_;
    std::priority_queue<Gap, std::vector<Gap>, std::greater<>> coming_;
    std::uint64_t latest_end_ = 0;
};

}  // namespace traceevt
