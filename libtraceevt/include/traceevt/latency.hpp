/// @file
/// The time from a task's wake-up to its switch-in, or between any two events: `traceevt latency`.
#pragma once

#include <traceevt/text.hpp>
#include <traceevt/trace.hpp>

namespace traceevt {

/// What `latency` is to measure.
struct LatencyOptions {
    /// Two events, each with or without a condition; or none, for wake-ups.
    std::vector<std::string> between = {};
    /// What those two must have in common. Each is `FIELD`, `FIELD=FIELD` or `CPU`. None means the running task.
    std::vector<std::string> keys = {};
    /// How many tasks and worst cases to keep.
    std::size_t top = 10;
    /// What `traceevt report` needs to open the same trace, ready for a shell. By default the file's name.
    std::string report_arguments = {};
};

/// The result of `latency`. Lengths and times are in `unit`.
struct Latencies {
    /// Of all pairs. Percentiles are by nearest rank: exact up to 2^20 pairs, and within 0.1% beyond.
    struct Summary {
        std::uint64_t least = 0;  ///< The shortest.
        std::uint64_t mean = 0;   ///< Rounded.
        std::uint64_t p50 = 0;    ///< The median.
        std::uint64_t p99 = 0;    ///< 99% are no longer.
        std::uint64_t p999 = 0;   ///< 99.9% are no longer.
        std::uint64_t most = 0;   ///< The longest.
    };
    /// One bar of the histogram.
    struct Bucket {
        std::uint64_t from = 0;   ///< The least length in it.
        std::uint64_t below = 0;  ///< The first length beyond it.
        std::uint64_t count = 0;  ///< Its pairs.
    };
    /// The pairs of one task.
    struct Task {
        std::int32_t pid = 0;             ///< The task that was woken, or that the key is about.
        std::optional<std::string> name;  ///< As at its longest pair.
        std::uint64_t count = 0;          ///< Its pairs.
        std::uint64_t total = 0;          ///< Their sum.
        std::uint64_t most = 0;           ///< The longest.

        /// Rounded.
        [[nodiscard]] std::uint64_t mean() const { return (total + count / 2) / count; }
    };
    /// A task that had a CPU while another waited on its run queue.
    struct Turn {
        std::uint32_t cpu = 0;            ///< The run queue.
        std::int32_t pid = 0;             ///< The task that ran.
        std::optional<std::string> name;  ///< Its name.
        std::uint64_t length = 0;         ///< For how long, in all.
    };
    /// They add up to the whole of a wake-up.
    struct Parts {
        std::uint64_t waker = 0;    ///< Until the task is on a run queue.
        std::vector<Turn> instead;  ///< Longest first.
        std::uint64_t unknown = 0;  ///< On a run queue that the trace does not name.
    };
    /// One pair.
    struct Case {
        std::uint64_t start = 0;           ///< The time of its first event.
        std::uint64_t end = 0;             ///< That of its second.
        std::optional<std::uint32_t> cpu;  ///< Where it ends.
        std::int32_t pid = 0;              ///< As in Task.
        std::optional<std::string> name;   ///< That task's.
        std::optional<Parts> parts;        ///< Only for a wake-up.
        std::string command;               ///< One that prints its events.
    };

    std::string start_event;                ///< The name of the event that starts a pair.
    std::string end_event;                  ///< That of the one that ends it.
    TimeUnit unit = TimeUnit::Nanoseconds;  ///< That of the instance.
    std::uint64_t count = 0;                ///< The pairs that were measured.
    std::optional<Summary> summary;         ///< Nothing if there are none.
    std::vector<Bucket> histogram;          ///< In steps of 1, 2 and 5.
    std::uint64_t across_losses = 0;        ///< Pairs that were set aside because events were lost during them.
    std::uint64_t before_all_cpus = 0;      ///< Pairs that were set aside because a CPU had no data yet.
    std::uint64_t unpaired = 0;             ///< Starts that never met their end.
    std::size_t task_count = 0;             ///< All tasks with a pair.
    std::vector<Task> tasks;                ///< Those with the longest, worst first.
    std::vector<Case> worst;                ///< The longest pairs, worst first.
};

/// Measures in one file. The selection picks pairs: by their task, by the CPU where they end, and by their own events.
/// Throws Error, with what to record, if the events are not there.
[[nodiscard]] TRACEEVT_API Latencies latency(const Trace& trace, const Selection& selection = {},
                                             const LatencyOptions& options = {});
/// As the command prints it.
[[nodiscard]] TRACEEVT_API std::string to_text(const Latencies& latencies, const Terminal& terminal = {});
/// As the command prints it with `--json`.
[[nodiscard]] TRACEEVT_API std::string to_json(const Latencies& latencies);

}  // namespace traceevt
