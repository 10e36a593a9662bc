/// @file
/// perf's counters: what each counted, and for how much of the time. `traceevt counters`.
#pragma once

#include <traceevt/text.hpp>
#include <traceevt/trace.hpp>

namespace traceevt {

/// What `counters` is to do.
struct CounterOptions {
    /// The nanoseconds of the intervals that samples are put into; 0 makes about ten. `perf stat` has its own.
    std::uint64_t interval = 0;
};

/// One event in all, on one CPU, or in one interval. What the file does not hold is nothing.
struct CounterSum {
    std::optional<std::uint64_t> value;         ///< What was read or, where nothing was, what the samples weigh.
    std::uint64_t samples = 0;                  ///< How many there are.
    std::optional<std::uint64_t> period_sum;    ///< What they weigh.
    bool was_read = false;                      ///< Whether the counter's own value is in the file.
    std::optional<std::uint64_t> time_enabled;  ///< In nanoseconds.
    std::optional<std::uint64_t> time_running;  ///< In nanoseconds.
    std::optional<double> share;                ///< Time running over time enabled.
    std::optional<std::uint64_t> scaled;        ///< The value as if the counter had run all the time.
};

/// The result of `counters`.
struct Counters {
    /// One event that perf opened.
    struct Event {
        std::string name;                                 ///< As perf has it.
        std::optional<std::size_t> leader;                ///< The index of its group's leader, if it is in a group.
        std::string group;                                ///< That group's name, if it has one.
        CounterSum total;                                 ///< In all.
        std::map<std::uint32_t, CounterSum> by_cpu;       ///< On each CPU.
        std::map<std::uint64_t, CounterSum> by_interval;  ///< By the time at which each interval ends.
    };

    std::vector<Event> events;  ///< In the file's order.
};

/// Sums up one file. Of the selection, the window and the CPUs apply. Throws Error if the input has no counters.
[[nodiscard]] TRACEEVT_API Counters counters(const Trace& trace, const Selection& selection = {},
                                             const CounterOptions& options = {});
/// As the command prints it.
[[nodiscard]] TRACEEVT_API std::string to_text(const Counters& counters, const Terminal& terminal = {});
/// As the command prints it with `--json`.
[[nodiscard]] TRACEEVT_API std::string to_json(const Counters& counters);

}  // namespace traceevt
