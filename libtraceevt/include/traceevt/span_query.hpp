/// @file
/// Which spans are asked for. docs/spans.md says what each kind is made from.
#pragma once

#include <traceevt/time.hpp>
#include <vector>

namespace traceevt {

/// What happens from a span's start to its end.
enum class SpanKind : std::uint8_t {
    Wakeup,     ///< A task that has been woken waits for a CPU.
    State,      ///< A task is running, waiting, preempted, sleeping or blocked.
    Syscall,    ///< A system call.
    Irq,        ///< The handler of a hard interrupt.
    SoftIrq,    ///< That of a soft one.
    Block,      ///< A block device has a request.
    Workqueue,  ///< A work item runs.
    Function,   ///< A call in a function graph.
    Marker,     ///< From a `B|` in the trace marker to its `E|`.
    Timerlat,   ///< From the expiry of the timerlat tracer's timer to its interrupt or thread.
    Osnoise,    ///< A period of the osnoise tracer, or one noise.
    Between,    ///< From any event to another.
};

/// As the command's `--of` takes it, such as `softirq`.
[[nodiscard]] TRACEEVT_API std::string_view name(SpanKind kind) noexcept;
/// The reverse, in any letter case. Throws Error, with the choices.
[[nodiscard]] TRACEEVT_API SpanKind span_kind_named(std::string_view text);
/// That of a span's duration, on an instance whose times have the unit `clock`. The kernel measures calls, timer
/// latencies and noise itself, in nanoseconds.
[[nodiscard]] TRACEEVT_API TimeUnit duration_unit(SpanKind kind, TimeUnit clock) noexcept;

/// The spans of one kind.
struct SpanQuery {
    /// It need not be set if `between` is.
    SpanKind kind = SpanKind::Wakeup;
    /// Two events, each with or without a condition, as in `sched_switch: prev_state == 0`.
    std::vector<std::string> between = {};
    /// What those two must have in common. Each is `FIELD`, `FIELD=FIELD` or `CPU`. None means the running task.
    std::vector<std::string> keys = {};
    /// Only those that last longer than this.
    std::optional<std::uint64_t> over = {};
};

/// How many spans were selected and could not be measured.
struct SpansSetAside {
    std::uint64_t across_losses = 0;    ///< Events were lost during them.
    std::uint64_t before_all_cpus = 0;  ///< A CPU had no data yet.
    std::uint64_t unpaired = 0;         ///< Starts that never met their end.
};

}  // namespace traceevt
