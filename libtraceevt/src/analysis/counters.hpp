// perf's counters: what each counted, and for how much of the time.
#pragma once

#include "analysis/counter_readings.hpp"
#include "base/text_table.hpp"
#include "stream/pipeline.hpp"

namespace traceevt {

struct CounterSum {
    /// From readings.
    std::optional<Counted> read;
    /// The same for each counter in the kernel, since each was scheduled on its own.
    std::map<std::pair<std::uint64_t, std::uint64_t>, Counted> places;
    std::uint64_t samples = 0;
    /// Nothing if a sample's period is not known.
    std::optional<std::uint64_t> periods = 0;

    /// What was read or, where nothing was, what the samples weigh.
    [[nodiscard]] std::optional<std::uint64_t> value() const;
    /// Time running over time enabled.
    [[nodiscard]] std::optional<double> share() const;
    /// The value as if the counter had run all the time.
    [[nodiscard]] std::optional<std::uint64_t> scaled() const;
};

struct Counters {
    struct Event {
        const PerfEvent* description = nullptr;
        CounterSum total;
        std::map<std::uint32_t, CounterSum> by_cpu;
        /// By the time at which each interval ends.
        std::map<std::uint64_t, CounterSum> by_interval;
    };

    std::vector<Event> events;
};

/// `perf stat`'s own rounds are its intervals. Samples are put into intervals of this length, or with 0 into about ten.
Counters sum_counters(const Plan& plan, std::uint64_t interval, const RunOptions& run);
std::string counters_text(const Counters& counters, const Terminal& terminal);

}  // namespace traceevt
