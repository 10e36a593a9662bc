/// @file
/// How long spans of one kind take, and why the worst did: `traceevt latency`.
#pragma once

#include <traceevt/output.hpp>
#include <traceevt/text.hpp>
#include <traceevt/trace.hpp>
#include <traceevt/wait_causes.hpp>

namespace traceevt {

/// What `latency` is to measure.
struct LatencyOptions {
    /// By default, wake-ups.
    SpanQuery spans = {};
    /// What the rows go by: `task`, `comm`, `pid`, `cpu`, `name`, `error`, or a field of either event, as in `dev`,
    /// `start.dev` or `end.dev`. Each may be a list with commas. None means what fits the kind.
    std::vector<std::string> by = {};
    /// How many worst cases and tasks to keep, and how many rows to show as text. By default 10, and 30 rows.
    std::optional<std::size_t> top = {};
    /// What another command needs to open the same trace, ready for a shell. By default the file's name.
    std::string report_arguments = {};
};

/// The durations of some spans.
struct Durations {
    std::uint64_t count = 0;  ///< How many.
    std::uint64_t total = 0;  ///< Their sum.
    std::uint64_t least = 0;  ///< The shortest.
    std::uint64_t most = 0;   ///< The longest.

    /// Rounded. 0 if there are none.
    [[nodiscard]] std::uint64_t mean() const {
        return count == 0 ? 0 : total / count + (total % count >= count - count / 2 ? 1 : 0);
    }
    /// Takes in one more.
    void add(std::uint64_t duration) {
        least = count++ == 0 ? duration : std::min(least, duration);
        most = std::max(most, duration);
        total += std::min(duration, UINT64_MAX - total);
    }
};

/// The result of `latency`.
struct Latencies {
    /// By nearest rank: exact up to 2^20 spans, and within 0.1% beyond.
    struct Percentiles {
        std::uint64_t p50 = 0;   ///< The median.
        std::uint64_t p99 = 0;   ///< 99% are no longer.
        std::uint64_t p999 = 0;  ///< 99.9% are no longer.
    };
    /// One bar of the histogram.
    struct Bucket {
        std::uint64_t from = 0;   ///< The least duration in it.
        std::uint64_t below = 0;  ///< The first duration beyond it.
        std::uint64_t count = 0;  ///< Its spans.
    };
    /// The spans of one task.
    struct Task {
        std::int32_t pid = 0;             ///< The task that they are about.
        std::optional<std::string> name;  ///< As at the longest.
        Durations durations;              ///< Theirs.
    };
    /// The spans that have one key.
    struct Group {
        std::vector<std::string> key;  ///< A value for each of `by`, as `report` prints it.
        Durations durations;           ///< Theirs.
    };
    /// The calls of one function, straight from another.
    struct Callee {
        std::string name;         ///< Its symbol, or its address.
        std::uint64_t calls = 0;  ///< How many.
        std::uint64_t total = 0;  ///< Their durations.
    };
    /// What is around a call.
    struct CallContext {
        std::vector<std::string> callers;   ///< Outermost first. `?` stands for those whose entry is not there.
        std::vector<Callee> children;       ///< Costliest first.
        std::optional<std::uint64_t> self;  ///< Without the children. Nothing if its entry is not there.
    };
    /// One span.
    struct Case {
        std::uint64_t start = 0;           ///< As in Span.
        std::uint64_t end = 0;             ///< As in Span.
        std::uint64_t duration = 0;        ///< As in Span.
        std::optional<std::uint32_t> cpu;  ///< Where it ends.
        std::int32_t pid = 0;              ///< The task that it is about.
        std::optional<std::string> name;   ///< That task's.
        std::string text;                  ///< What it is, as in a list.
        std::optional<WaitCauses> causes;  ///< Of a wake-up.
        std::optional<CallContext> call;   ///< Of a function.
        std::string command;               ///< One that prints its events.
        std::string timeline_command;      ///< One that draws it.
    };

    SpanKind kind = SpanKind::Wakeup;       ///< What was measured.
    std::string start_event;                ///< The event that starts a span.
    std::string end_event;                  ///< The one that ends it.
    TimeUnit unit = TimeUnit::Nanoseconds;  ///< That of times. For durations, see `duration_unit`.
    Durations all;                          ///< Of all that were measured.
    Percentiles percentiles;                ///< Of the same.
    std::vector<Bucket> histogram;          ///< In steps of 1, 2 and 5.
    SpansSetAside set_aside;                ///< Those that could not be measured.
    std::vector<std::string> by;            ///< What the groups go by.
    std::vector<Group> groups;              ///< All: by their longest wake-up or timer latency, or else by their total.
    std::size_t rows_shown = 0;             ///< How many of them the text has.
    std::vector<Task> tasks;                ///< Those with the longest spans, worst first.
    std::vector<Case> worst;                ///< The longest spans, worst first.
};

/// The same measurement of two traces.
struct LatencyChange {
    /// The spans that have one key. A side that has none has a count of 0.
    struct Group {
        std::vector<std::string> key;  ///< As in Latencies.
        Durations before;              ///< In the baseline.
        Durations after;               ///< In the other trace.
    };

    Latencies before;           ///< Of the baseline.
    Latencies after;            ///< Of the other trace.
    std::vector<Group> groups;  ///< Those that changed most come first.
};

/// The form of a list of spans.
enum class ListFormat : std::uint8_t {
    Text,       ///< A line for each, which for a system call reads like strace's.
    JsonLines,  ///< An object for each.
};

/// Measures in one file. The selection picks spans: by their task, by the CPU where they end, and by their own events.
/// Throws Error, with what to record, if the events are not there.
[[nodiscard]] TRACEEVT_API Latencies latency(const Trace& trace, const Selection& selection = {},
                                             const LatencyOptions& options = {});
/// Measures both. Pids differ from run to run, so groups that would go by task go by its name.
[[nodiscard]] TRACEEVT_API LatencyChange latency_change(const Trace& baseline, const Selection& of_baseline,
                                                        const Trace& trace, const Selection& selection,
                                                        const LatencyOptions& options = {});
/// Writes each span as it ends, with the values of `options.by`. Those that are set aside make a notice.
TRACEEVT_API void list_spans(const Trace& trace, const Selection& selection, const LatencyOptions& options,
                             ListFormat format, const Sink& sink);

/// As the command prints it.
[[nodiscard]] TRACEEVT_API std::string to_text(const Latencies& latencies, const Terminal& terminal = {});
/// As the command prints it with `--json`.
[[nodiscard]] TRACEEVT_API std::string to_json(const Latencies& latencies);
/// As the command prints it with `--baseline`.
[[nodiscard]] TRACEEVT_API std::string to_text(const LatencyChange& change, const Terminal& terminal = {});
/// The same with `--json`.
[[nodiscard]] TRACEEVT_API std::string to_json(const LatencyChange& change);

}  // namespace traceevt
