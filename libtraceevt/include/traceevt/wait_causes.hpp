/// @file
/// Why a task that was woken had to wait.
#pragma once

#include <traceevt/error.hpp>
#include <vector>

namespace traceevt {

/// `waker_side` and the lengths of the queues add up to the whole wait. Priorities are the kernel's: 0 to 99 are real
/// time, and less is more urgent.
struct WaitCauses {
    /// What a CPU was serving.
    enum class Context : std::uint8_t {
        Task,     ///< No interrupt.
        SoftIrq,  ///< A soft interrupt.
        HardIrq,  ///< A hard one.
        Nmi,      ///< One that cannot be masked.
        Unknown,  ///< The input has no flags, as some texts have none.
    };
    /// Where the wake-up came from.
    struct Waker {
        std::int32_t pid = 0;                  ///< The task that was running, or that was interrupted.
        std::optional<std::string> name;       ///< That task's.
        std::optional<std::int32_t> priority;  ///< That task's.
        std::optional<std::uint32_t> cpu;      ///< Where it was.
        Context context = Context::Task;       ///< What that CPU was serving.
        std::optional<std::string> interrupt;  ///< Which, if its entry was recorded.
    };
    /// A task that had the CPU.
    struct Turn {
        std::int32_t pid = 0;                  ///< 0 for the idle task: the wait for the CPU to wake.
        std::optional<std::string> name;       ///< Its name.
        std::optional<std::int32_t> priority;  ///< As it left the CPU.
        std::uint64_t length = 0;              ///< For how long in all, without recorded interrupts.
        std::uint64_t interrupted = 0;         ///< How long those took besides.
    };
    /// A stay on one run queue. The lengths of its turns and its own three add up to `end - start`.
    struct Queue {
        std::optional<std::uint32_t> cpu;  ///< Nothing where the trace does not tell.
        std::uint64_t start = 0;           ///< When the task was put there.
        std::uint64_t end = 0;             ///< When it was moved, or ran.
        std::vector<Turn> turns;           ///< Longest first.
        std::uint64_t hard_irq = 0;        ///< In hard interrupts.
        std::uint64_t soft_irq = 0;        ///< In soft interrupts.

        std::uint64_t unknown = 0;  ///< The trace does not tell what ran.
    };
    /// A stretch in which the queue's CPU logged no event. It is no part of its own: it lies within the others.
    struct Silence {
        std::uint32_t cpu = 0;               ///< Which.
        std::optional<std::uint64_t> start;  ///< The event before it, if there is one in the window.
        std::optional<std::uint64_t> end;    ///< The event after it, if that came before the wait was over.
        std::uint64_t length = 0;            ///< How much of the wait it covers: a quarter or more.
    };

    std::optional<std::int32_t> priority;  ///< That of the task that waited.
    std::optional<Waker> waker;            ///< Without `sched_waking`, the trace often does not tell.
    std::uint64_t waker_side = 0;          ///< Until it was on a run queue.
    std::vector<Queue> queues;             ///< In their order.
    std::vector<Silence> silences;         ///< In their order.
};

}  // namespace traceevt
