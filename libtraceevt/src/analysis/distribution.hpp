#pragma once

#include <array>
#include <traceevt/latency.hpp>

namespace traceevt {

/// The place, counted from 1, of the smallest value that this many thousandths are not above.
inline std::uint64_t nearest_rank(std::uint64_t count, unsigned thousandths) {
    return std::max<std::uint64_t>(1, (count * thousandths + 999) / 1000);
}

/// Durations in bounded memory. Count, mean and extremes are exact. So are percentiles up to a million values; beyond
/// that they are within 0.1%.
class Distribution {
public:
    void add(std::uint64_t value);

    [[nodiscard]] const Durations& durations() const { return all_; }
    /// The smallest is the first. 0 if there are none.
    [[nodiscard]] std::uint64_t at_rank(std::uint64_t rank) const;
    [[nodiscard]] std::uint64_t percentile(unsigned thousandths) const {
        return at_rank(nearest_rank(all_.count, thousandths));
    }
    /// In steps of 1, 2 and 5, from the least value to the most.
    [[nodiscard]] std::vector<Latencies::Bucket> histogram() const;

private:
    Durations all_;
    mutable std::vector<std::uint64_t> values_;
    std::vector<std::uint64_t> fine_;
    std::array<std::uint64_t, 60> coarse_{};
};

}  // namespace traceevt
