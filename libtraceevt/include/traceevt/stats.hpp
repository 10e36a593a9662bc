/// @file
/// Events by type, task, CPU and time, and time by function: `traceevt stats`.
#pragma once

#include <traceevt/info.hpp>
#include <variant>

namespace traceevt {

/// What `stats` is to count.
struct StatsOptions {
    std::string by = {};  ///< Fields to count by, set apart by commas; also `event`, `cpu`, `task`, `pid` and `comm`.
    std::string histogram = {};           ///< A number field whose distribution is wanted.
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

/// The values of one number field, over all selected events that have it.
struct FieldHistogram {
    /// One that is below zero is signed, and any other is not.
    using Number = std::variant<std::int64_t, std::uint64_t>;
    /// One bar.
    struct Bucket {
        Number least;             ///< The first value in it.
        Number most;              ///< The last.
        std::uint64_t count = 0;  ///< Its events.
    };

    std::string field;        ///< Its name.
    std::uint64_t count = 0;  ///< The events. If there are none, the figures mean nothing.
    double total = 0;         ///< The sum.
    Number least;             ///< The smallest.
    Number p50;               ///< The median. Percentiles are exact up to 2^20 values, and within 0.1% beyond.
    Number p99;               ///< 99% are no larger.
    Number p999;              ///< 99.9% are no larger.
    Number most;              ///< The largest.
    /// One for each value if there are at most 32. Otherwise in steps of 1, 2 and 5, or in equal steps if all values
    /// are close. Empty neighbours are joined.
    std::vector<Bucket> buckets;
};

/// The result of `stats`. Each list has the heaviest first.
struct TRACEEVT_API Stats {
    /// One event type, task or value.
    struct Row {
        std::string name;                   ///< Empty for a task whose name is not known.
        Tally tally;                        ///< Its events.
        std::string system;                 ///< Of an event type.
        std::int32_t pid = 0;               ///< Of a task.
        std::vector<std::string> key = {};  ///< Of a value: one for each field. `name` has them with spaces between.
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
        std::uint64_t mean = 0;   ///< Of all calls, rounded.
        std::uint64_t most = 0;   ///< The longest.
    };

    /// The samples of one event type in one function. Code that has no name is one row for each file.
    struct Sampled {
        std::string event;    ///< The type's name.
        std::string name;     ///< Empty if it is not known.
        std::string file;     ///< A path, or a module in brackets. Empty for the kernel, and for code in no map.
        Tally own;            ///< Those that hit it.
        Tally with_children;  ///< Also those that have it in their call chain, each once.
    };

    TimeUnit unit = TimeUnit::Nanoseconds;        ///< That of `span`.
    std::optional<TimeSpan> span;                 ///< Of all events in the window, on the selected CPUs.
    Tally total;                                  ///< All selected events.
    std::vector<Row> types;                       ///< By event type.
    std::vector<Row> tasks;                       ///< By running task, up to `top` of them.
    std::vector<Row> values;                      ///< By the values of the fields `by`, as `report` prints them.
    std::optional<FieldHistogram> histogram;      ///< If it was asked for.
    std::size_t task_count = 0;                   ///< All running tasks.
    std::vector<std::string> by;                  ///< The fields that were asked for.
    std::size_t top = SIZE_MAX;                   ///< As it was asked for.
    std::vector<Cpu> cpus;                        ///< By instance and number.
    std::vector<Function> functions;              ///< By self time.
    std::vector<Sampled> sampled;                 ///< By event type, and then by own weight.
    std::map<std::string, std::uint64_t> stacks;  ///< From `outer;inner` to self time, or to the weight of stacks.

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
