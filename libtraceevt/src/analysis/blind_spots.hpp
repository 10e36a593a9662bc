#pragma once

#include <queue>

#include "stream/survey.hpp"

namespace traceevt {

/// The times at which some CPU's events are missing. A pair of events that reaches into one may not be a true pair.
class BlindSpots {
public:
    explicit BlindSpots(const Plan& plan);

    /// Call this for each batch before asking about its records. A gap is marked at its end, so it looks ahead.
    void look_at(const Batch& batch, const Merger& merger);
    /// `end` must not go down from call to call.
    bool has_loss_between(std::uint64_t start, std::uint64_t end);
    [[nodiscard]] bool is_before_all_cpus(std::uint64_t start) const { return start < all_cpus_from_; }

private:
    using Gap = std::pair<std::uint64_t, std::uint64_t>;

    void see(const Record& record);

    bool has_samples_;
    std::uint64_t all_cpus_from_ = 0;
    std::vector<std::uint64_t> last_times_;
    std::vector<std::uint64_t> noted_ends_;
    std::priority_queue<Gap, std::vector<Gap>, std::greater<>> coming_;
    std::uint64_t latest_end_ = 0;
};

}  // namespace traceevt
