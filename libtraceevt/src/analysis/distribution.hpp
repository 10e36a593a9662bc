#pragma once

#include <array>
#include <traceevt/latency.hpp>

#include "base/bytes.hpp"

namespace traceevt {

/// Durations in bounded memory. Count, mean and extremes are exact. So are percentiles up to a million values; beyond
/// that they are within 0.1%.
class Distribution {
public:
    void add(std::uint64_t value);

    [[nodiscard]] std::uint64_t count() const { return count_; }
    [[nodiscard]] std::uint64_t least() const { return least_; }
    [[nodiscard]] std::uint64_t most() const { return most_; }
    [[nodiscard]] std::uint64_t mean() const {
        return count_ == 0 ? 0 : static_cast<std::uint64_t>((sum_ + count_ / 2) / count_);
    }
    /// The smallest value that this many thousandths are not above.
    [[nodiscard]] std::uint64_t percentile(unsigned thousandths) const;
    /// In steps of 1, 2 and 5, from the least value to the most.
    [[nodiscard]] std::vector<Latencies::Bucket> histogram() const;

private:
    UInt128 sum_ = 0;
    std::uint64_t count_ = 0;
    std::uint64_t least_ = UINT64_MAX;
    std::uint64_t most_ = 0;
    mutable std::vector<std::uint64_t> values_;
    std::vector<std::uint64_t> fine_;
    std::array<std::uint64_t, 60> coarse_{};
};

}  // namespace traceevt
