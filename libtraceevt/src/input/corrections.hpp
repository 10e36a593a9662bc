// What lies between the ring buffer's time and the one that is shown.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <traceevt/explanation.hpp>
#include <vector>

namespace traceevt {

struct Corrections {
    /// One measurement of a guest's clock against its host's.
    struct Sample {
        std::uint64_t time = 0;
        std::int64_t offset = 0;
        std::uint64_t scale = 1;
        std::uint64_t fraction_bits = 0;
    };

    /// For each CPU, by time.
    std::vector<std::vector<Sample>> guest_samples;
    bool interpolate = false;
    std::uint32_t multiplier = 0;
    std::uint32_t shift = 0;
    /// The TSC when the recording began. It is no part of any time.
    std::uint64_t first_ticks = 0;
    std::uint64_t ticks_per_second = 0;
    std::int64_t date = 0;
    std::int64_t offset = 0;
    std::int64_t asked_offset = 0;

    [[nodiscard]] bool gives_nanoseconds() const { return ticks_per_second != 0 || multiplier != 0; }
    [[nodiscard]] bool is_sum() const { return guest_samples.empty() && !gives_nanoseconds(); }
    /// What `apply` does if `is_sum`.
    struct Shift {
        std::uint64_t least = 0;
        std::uint64_t most = UINT64_MAX;
        std::uint64_t change = 0;

        [[nodiscard]] std::uint64_t operator()(std::uint64_t time) const {
            return std::min(std::max(time, least), most) + change;
        }
    };
    [[nodiscard]] Shift as_shift() const;

    /// Adds to `steps`, if it is given, each correction that applies. The result stops at the ends of its range.
    [[gnu::noinline]] std::uint64_t apply(std::uint64_t time, std::optional<std::uint32_t> cpu,
                                          std::vector<TimeStep>* steps = nullptr) const;
    /// How far below zero the result would be. 0 if it is not.
    [[nodiscard]] std::uint64_t shortfall(std::uint64_t time, std::optional<std::uint32_t> cpu) const;
};

}  // namespace traceevt
