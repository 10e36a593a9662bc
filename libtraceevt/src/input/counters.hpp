// Counters and their readings, of an input that has any.
#pragma once

#include <traceevt/info.hpp>

#include "input/capture.hpp"

namespace traceevt {

/// One event that was opened for counting or sampling.
struct Counter {
    std::string name;
    /// The index of its group's leader, if it is in a group.
    std::optional<std::size_t> leader;
    std::string group;
};

/// What a counter has reached since it was opened.
struct Counted {
    std::uint64_t value = 0;
    std::optional<std::uint64_t> enabled;
    std::optional<std::uint64_t> running;
};

struct Reading {
    /// An index into `counters_of`.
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
    /// Whether what was taken on that CPU at that time is to be visited.
    std::function<bool(std::optional<std::uint32_t> cpu, std::optional<std::uint64_t> time)> wants;
    /// Gets together the readings that were taken together: a group's, or those of one round of `perf stat`.
    std::function<void(std::span<const Reading> readings, bool is_round)> on_readings;
    std::function<void(std::size_t event, std::optional<std::uint32_t> cpu, std::optional<std::uint64_t> time,
                       std::optional<std::uint64_t> period)>
        on_sample;
    DamageHandler on_damage;
};

/// Empty for an input that has none.
std::vector<Counter> counters_of(const Capture& capture);
/// Visits nothing in such an input.
void read_counters(const Capture& capture, const CounterVisitor& visitor);
/// Nothing unless the input has samples.
std::optional<Sampling> sampling_of(const Capture& capture);

}  // namespace traceevt
