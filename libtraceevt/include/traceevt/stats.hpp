/// @file
/// Events by type, task, CPU and time, and time by function: `traceevt stats`.
#pragma once

#include <traceevt/info.hpp>

namespace traceevt {

/// What `stats` is to count.
struct StatsOptions {
    std::string by = {};                  ///< A field to count by.
    bool folded = false;                  ///< Whether to gather stacks. It is an error if there are none.
    std::size_t top = SIZE_MAX;           ///< How many tasks to keep, and how many rows each table shows as text.
    std::optional<Terminal> fit_to = {};  ///< Makes as many slices of activity as fit there. Otherwise there are 60.
};

/// Events, and what they weigh.
struct Tally {
    std::uint64_t count = 0;   ///< How many.
    std::uint64_t weight = 0;  ///< Each weighs 1, but a perf sample its own period.

    /// Adds both numbers.
    void add(const Tally& other) {
        count += other.count;
        weight += other.weight;
    }
};

/// The result of `stats`. Each list has the heaviest first.
struct TRACEEVT_API Stats {
    /// One event type, task or value.
    struct Row {
        std::string name;      ///< Empty for a task whose name is not known.
        Tally tally;           ///< Its events.
        std::string system;    ///< Of an event type.
        std::int32_t pid = 0;  ///< Of a task.
    };
    /// One CPU of one instance.
    struct Cpu {
        std::string instance;                 ///< Empty for the top one.
        std::optional<std::uint32_t> cpu;     ///< Nothing where the capture does not tell.
        EventCounts counts;                   ///< Its events and losses.
        std::uint64_t weight = 0;             ///< What its events weigh.
        std::vector<std::uint64_t> activity;  ///< The same for each slice of the span.
        std::vector<bool> lost;               ///< Whether events were lost in each slice.
    };
    /// The calls of one function, from a function graph. Times are in nanoseconds, and include time asleep.
    struct Function {
        std::string name;         ///< Its symbol, or its address.
        std::uint64_t calls = 0;  ///< Those that returned.
        std::uint64_t total = 0;  ///< A call inside another of the same function does not count twice.
        std::uint64_t self = 0;   ///< Without its callees. A call whose entry is not in the trace adds nothing.
    };

    TimeUnit unit = TimeUnit::Nanoseconds;        ///< That of `span`.
    std::optional<TimeSpan> span;                 ///< Of all events in the window, on the selected CPUs.
    Tally total;                                  ///< All selected events.
    std::vector<Row> types;                       ///< By event type.
    std::vector<Row> tasks;                       ///< By running task, up to `top` of them.
    std::vector<Row> values;                      ///< By the value of the field `by`.
    std::size_t task_count = 0;                   ///< All running tasks.
    std::string by;                               ///< As it was asked for.
    std::size_t top = SIZE_MAX;                   ///< As it was asked for.
    std::vector<Cpu> cpus;                        ///< By instance and number.
    std::vector<Function> functions;              ///< By self time.
    std::map<std::string, std::uint64_t> stacks;  ///< From `outer;inner` to self time, or to call chains' weight.

    /// A weight for each second. Nothing if the clock counts ticks, or no time passes.
    [[nodiscard]] std::optional<double> rate(std::uint64_t weight) const;
};

/// Counts in one file.
[[nodiscard]] TRACEEVT_API Stats stats(const Trace& trace, const Selection& selection = {},
                                       const StatsOptions& options = {});
/// As the command prints it.
[[nodiscard]] TRACEEVT_API std::string to_text(const Stats& stats, const Terminal& terminal = {});
/// As the command prints it with `--json`.
[[nodiscard]] TRACEEVT_API std::string to_json(const Stats& stats);
/// A line for each stack, as flame graph tools read them.
[[nodiscard]] TRACEEVT_API std::string to_folded(const Stats& stats);

}  // namespace traceevt
