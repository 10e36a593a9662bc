// What lies between the ring buffer's time and the one that is shown.
#pragma once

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
    std::uint64_t ticks_per_second = 0;
    /// These wrap, so they can be negative.
    std::uint64_t date = 0;
    std::uint64_t offset = 0;
    std::uint64_t asked_offset = 0;

    [[nodiscard]] bool gives_nanoseconds() const { return ticks_per_second != 0 || multiplier != 0; }
    /// Whether `apply` only adds `sum_of_offsets`.
    [[nodiscard]] bool is_sum() const { return guest_samples.empty() && !gives_nanoseconds(); }
    [[nodiscard]] std::uint64_t sum_of_offsets() const { return date + offset + asked_offset; }
    /// Adds to `steps`, if it is given, each correction that applies.
    [[gnu::noinline]] std::uint64_t apply(std::uint64_t time, std::optional<std::uint32_t> cpu,
                                          std::vector<TimeStep>* steps = nullptr) const;
};

}  // namespace traceevt
