// Counter values from samples, read records and `perf stat record`, as one stream.
#pragma once

#include "input/perf/perf_file.hpp"
#include "stream/plan.hpp"

namespace traceevt {

/// What a counter has reached since it was opened.
struct Counted {
    std::uint64_t value = 0;
    std::optional<std::uint64_t> enabled;
    std::optional<std::uint64_t> running;
};

struct Reading {
    /// An index into the file's events.
    std::size_t event = 0;
    std::optional<std::uint32_t> cpu;
    /// Readings of one event with the same `place` are of one counter in the kernel: on one CPU, or of one thread.
    std::pair<std::uint64_t, std::uint64_t> place;
    std::optional<std::uint64_t> time;
    std::uint64_t offset = 0;
    Counted now;
    /// The same counter's reading before. All zeros at first.
    Counted before;
};

struct CounterVisitor {
    /// Gets together the readings that were taken together: a group's, or those of one round of `perf stat`.
    std::function<void(std::span<const Reading> readings, bool is_round)> on_readings;
    std::function<void(std::size_t event, std::optional<std::uint32_t> cpu, std::optional<std::uint64_t> time,
                       std::optional<std::uint64_t> period)>
        on_sample;
    DamageHandler on_damage;
};

/// Visits what is in the Plan's window and on its CPUs.
void read_counters(const Plan& plan, const CounterVisitor& visitor);

}  // namespace traceevt
