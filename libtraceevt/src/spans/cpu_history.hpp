#pragma once

#include <deque>

#include "spans/interrupts.hpp"
#include "spans/scheduler_events.hpp"

namespace traceevt {

/// Which task or interrupt had each CPU, as far back as anyone still needs to know.
class CpuHistory {
public:
    using HandlerRun = InterruptFinder::HandlerRun;

    void see_switch(std::uint32_t cpu, const SchedulerEvent& event);
    void see_interrupt(std::uint32_t cpu, const HandlerRun& run);

    /// Shares out a queue's time, which has passed. `open` is the interrupt that still has its CPU.
    void fill(WaitCauses::Queue& queue, const std::optional<HandlerRun>& open) const;
    /// Both are null if it is not known.
    [[nodiscard]] const SchedulerEvent::Task* task_at(std::uint32_t cpu, std::uint64_t time) const;
    [[nodiscard]] const HandlerRun* interrupt_at(std::uint32_t cpu, std::uint64_t time) const;

    [[nodiscard]] std::size_t size() const { return size_; }
    /// Forgets what ended before `time`, and the older half if that leaves too much.
    void forget_before(std::uint64_t time);

private:
    struct Switch {
        std::uint64_t time = 0;
        SchedulerEvent::Task previous;
    };
    struct Cpu {
        std::deque<Switch> switches;
        std::deque<HandlerRun> interrupts;
        std::uint64_t known_from = 0;
        std::optional<SchedulerEvent::Task> current;
    };

    Cpu& cpu_numbered(std::uint32_t cpu);
    void forget_before(Cpu& cpu, std::uint64_t time);

    std::vector<Cpu> cpus_;
    std::size_t size_ = 0;
};

}  // namespace traceevt
