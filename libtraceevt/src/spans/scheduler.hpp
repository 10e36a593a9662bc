// The one model of the scheduler. It sees every scheduler event in the window, whatever is selected.
#pragma once

#include "base/cached_map.hpp"
#include "spans/scheduler_events.hpp"

namespace traceevt {

/// From the wake-up of a task to the switch to it.
struct Wait {
    /// A stay on one CPU's run queue. It lasts until the next one.
    struct Stay {
        std::uint64_t from = 0;
        /// Nothing where the trace does not tell.
        std::optional<std::uint32_t> cpu;
    };

    SchedulerEvent::Task task;
    /// `sched_waking` if there is one. Its match is that of all the wait's events.
    KeptEvent first;
    /// What the waker's CPU was serving, as `StackOwners::context_of` has it.
    std::size_t waker_context = 0;
    bool has_flags = true;
    bool has_waking = false;
    /// A wake-up from afar is handed to the target CPU, which logs `sched_wakeup` in an interrupt or as it idles.
    bool hides_waker = false;
    bool is_new_task = false;
    /// The time of `sched_wakeup` or `sched_wakeup_new`.
    std::optional<std::uint64_t> wakeup;
    /// Until the first, the waker is still at work.
    std::vector<Stay> stays;
    std::uint64_t end = 0;
    /// Where it ends or, until then, where it is expected to.
    std::optional<std::uint32_t> cpu;

    [[nodiscard]] std::uint64_t start() const { return first.time(); }
};

/// A stretch in which a task stays in one state.
struct Spell {
    TaskState state = TaskState::Unknown;
    std::int32_t pid = 0;
    Comm name;
    KeptEvent first;
};

/// Hears what the model finds. What it is given is valid during the call.
class SchedulerListener {
public:
    SchedulerListener() = default;
    SchedulerListener(const SchedulerListener&) = delete;
    SchedulerListener& operator=(const SchedulerListener&) = delete;
    virtual ~SchedulerListener() = default;

    /// `last` is null if no switch to the task followed. One that is woken while it runs has no wait.
    virtual void see_wait(const Wait& wait, const SchedulerEvent* last) = 0;
    /// `last` is null if the next event does not fit, so that one must be missing.
    virtual void see_spell(const Spell& /*spell*/, const SchedulerEvent* /*last*/) {}
    virtual void see_open_spell(const Spell& /*spell*/) {}
    virtual void see_move(std::int32_t /*pid*/, std::uint64_t /*time*/) {}
};

class Scheduler {
public:
    struct Options {
        bool waits = true;
        bool states = false;
        bool payloads = false;
    };

    Scheduler(const Plan& plan, Options options, SchedulerListener& listener)
        : options_(options), listener_(&listener), cpus_(plan.lanes.size()) {}

    void see(const SchedulerEvent& event);
    /// By its index in the plan.
    void see_loss(std::size_t lane) { cpus_[lane].follows_loss = true; }
    /// Tells of all that goes on.
    void finish();

    /// When the longest wait that goes on began. It looks at each of `task_count` tasks.
    [[nodiscard]] std::optional<std::uint64_t> oldest_wait();
    [[nodiscard]] std::size_t task_count() const { return tasks_.size(); }
    /// Switches away from another task than the one before switched to, with no loss between.
    [[nodiscard]] std::uint64_t misfit_switches() const { return misfit_switches_; }

private:
    struct Task {
        Wait wait;
        bool is_waiting = false;
        bool is_on_cpu = false;
        /// Since `sched_waking` it has left its CPU, still runnable.
        bool was_preempted = false;

        /// While it runs, its CPU has the spell. This one then has only its state, and its lane in `running_on`.
        Spell spell;
        std::uint16_t running_on = 0;
        /// A waker had set out before it left its CPU.
        bool is_being_woken = false;
        std::optional<std::uint32_t> last_cpu;
    };
    struct Cpu {
        Spell spell;
        bool follows_loss = false;
    };

    Task& task_of(const SchedulerEvent::Task& task) { return tasks_[static_cast<std::uint32_t>(task.pid)]; }
    void keep(KeptEvent& kept, const SchedulerEvent& event) const {
        kept.keep(*event.record, *event.lane, event.match, options_.payloads);
    }

    // Waits, in scheduler_waits.cpp.
    void start_wait(Task& task, const SchedulerEvent& event);
    void give_up(Task& task);
    void enqueue(Task& task, const SchedulerEvent& event);
    static void move_wait(Task& task, const SchedulerEvent& event);
    void leave_while_waking(Task& task, const SchedulerEvent& event);
    void end_wait(Task& task, const SchedulerEvent& event);

    // States, in scheduler_states.cpp.
    void start_spell(Spell& spell, TaskState state, const SchedulerEvent::Task& task, const SchedulerEvent& event);
    void end_spell(Spell& spell, const SchedulerEvent* last);
    void wake(Task& task, const SchedulerEvent& event);
    void switch_out(Task* task, const SchedulerEvent& event);
    void switch_in(Task* task, const SchedulerEvent& event);
    void note_cpu(Task& task, std::optional<std::uint32_t> cpu, bool is_a_move, const SchedulerEvent& event);

    Options options_;
    SchedulerListener* listener_;
    CachedMap<Task> tasks_;
    /// By lane.
    std::vector<Cpu> cpus_;
    std::uint64_t misfit_switches_ = 0;
};

}  // namespace traceevt
