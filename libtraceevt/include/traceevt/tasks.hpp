/// @file
/// Where the time of each task and CPU went: `traceevt tasks`.
#pragma once

#include <traceevt/text.hpp>
#include <traceevt/trace.hpp>

namespace traceevt {

/// What `task_times` is to give.
struct TaskTimesOptions {
    std::size_t top = SIZE_MAX;  ///< How many tasks to keep.
};

/// The result of `task_times`.
struct TaskTimes {
    /// Its seven times add up to the length of `span`.
    struct Task {
        std::int32_t pid = 0;             ///< Never that of an idle task.
        std::optional<std::string> name;  ///< The last that it had.
        std::uint64_t running = 0;        ///< From switch in to switch out, with the interrupts in between.
        /// From a wake-up to the switch in. Nothing if wake-ups were not recorded: sleeping and blocked then have it.
        std::optional<std::uint64_t> waiting;
        std::uint64_t preempted = 0;    ///< Switched out while it could run.
        std::uint64_t sleeping = 0;     ///< Also stopped, parked, or a kernel thread that is idle.
        std::uint64_t blocked = 0;      ///< In the state D.
        std::uint64_t exited = 0;       ///< After its end.
        std::uint64_t unknown = 0;      ///< Before its first scheduler event, or across a loss.
        std::uint64_t switches = 0;     ///< How often it left a CPU.
        std::uint64_t preemptions = 0;  ///< Those of the switches after which it could still run.
        std::uint64_t migrations = 0;   ///< How often it was moved, or ran on another CPU than it was last seen on.
    };
    /// Busy, idle and unknown add up to the length of `span`. Interrupts lie within those.
    struct Cpu {
        std::optional<std::uint32_t> cpu;       ///< Nothing where the capture does not tell.
        std::uint64_t busy = 0;                 ///< With any task but the idle one.
        std::uint64_t idle = 0;                 ///< With that.
        std::uint64_t unknown = 0;              ///< Before its first switch, or across a loss.
        std::optional<std::uint64_t> hard_irq;  ///< Nothing if none was recorded on any CPU.
        std::optional<std::uint64_t> soft_irq;  ///< The same. Hard interrupts inside them do not count.
        std::uint64_t switches = 0;             ///< From one task to another.
    };

    TimeUnit unit = TimeUnit::Nanoseconds;  ///< That of all times.
    TimeSpan span;                          ///< The part of the window from the trace's first event to its last.
    std::size_t task_count = 0;             ///< All selected tasks.
    std::vector<Task> tasks;                ///< By their time running, up to `top` of them.
    std::vector<Cpu> cpus;                  ///< By number.
};

/// Adds up one file. Tasks pick tasks; CPUs pick CPUs, and the tasks that ran there. It reads from the trace's start,
/// so that states are known when a window begins. Throws Error for a filter, or if there are no switches.
[[nodiscard]] TRACEEVT_API TaskTimes task_times(const Trace& trace, const Selection& selection = {},
                                                const TaskTimesOptions& options = {});
/// As the command prints it.
[[nodiscard]] TRACEEVT_API std::string to_text(const TaskTimes& times, const Terminal& terminal = {});
/// As the command prints it with `--json`.
[[nodiscard]] TRACEEVT_API std::string to_json(const TaskTimes& times);

}  // namespace traceevt
