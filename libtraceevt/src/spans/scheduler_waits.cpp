// From a wake-up, through the run queues, to the switch.
#include <traceevt/wait_causes.hpp>

#include "base/limits.hpp"
#include "spans/scheduler.hpp"

namespace traceevt {

void Scheduler::give_up(Task& task) {
    if (std::exchange(task.is_waiting, false) && !task.is_on_cpu && !task.was_preempted)
        listener_->see_wait(task.wait, nullptr);
}

/// A task is woken in one place at a time, so its latest wake-up is the one.
void Scheduler::start_wait(Task& task, const SchedulerEvent& event) {
    give_up(task);
    task.is_waiting = true;
    task.was_preempted = false;
    Wait& wait = task.wait;
    wait.task = event.task;
    keep(wait.first, event);
    wait.waker_context = StackOwners::context_of(event.record->payload());
    wait.has_flags = known_flags_of(*event.record, *event.lane) != KnownFlags::None;
    wait.has_waking = event.kind == SchedulerEvent::Kind::Waking;
    const auto context = static_cast<WaitCauses::Context>(wait.waker_context);
    wait.hides_waker = event.kind == SchedulerEvent::Kind::Wakeup && event.lane->cpu == event.cpu &&
                       (!wait.has_flags || context == WaitCauses::Context::HardIrq ||
                        (context == WaitCauses::Context::Task && wait.first.pid() == 0));
    wait.is_new_task = event.kind == SchedulerEvent::Kind::NewTask;
    wait.wakeup.reset();
    wait.stays.clear();
    wait.cpu = event.cpu;
}

/// Only here has the task been put on a run queue. The CPU in `sched_waking` is merely where it last ran.
void Scheduler::enqueue(Task& task, const SchedulerEvent& event) {
    Wait& wait = task.wait;
    task.was_preempted = false;
    wait.wakeup = event.time();
    wait.cpu = event.cpu;
    wait.stays.clear();
    wait.stays.push_back({event.time(), wait.cpu});
    wait.first.match.add(event.match);
}

void Scheduler::move_wait(Task& task, const SchedulerEvent& event) {
    Wait& wait = task.wait;
    const Record& record = *event.record;
    const bool is_by_waker = wait.first.lane() == record.lane && wait.first.pid() == pid_of(record, *event.lane) &&
                             wait.waker_context == StackOwners::context_of(record.payload());
    // With no `sched_wakeup`, a move by the waker itself is the choice of the first queue.
    if (!wait.wakeup && (wait.stays.empty() || !wait.stays.back().cpu) && is_by_waker) {
        wait.stays.clear();
    } else if (wait.stays.empty()) {
        wait.stays.push_back({wait.start(), event.old_cpu});
    } else if (!wait.wakeup && !wait.stays.back().cpu) {
        wait.stays.back().cpu = event.old_cpu;
    }
    wait.cpu = event.cpu;
    if (wait.stays.size() < limits::kStays) {
        wait.stays.push_back({event.time(), wait.cpu});
    } else {
        wait.stays.back().cpu.reset();
    }
}

void Scheduler::leave_while_waking(Task& task, const SchedulerEvent& event) {
    task.is_on_cpu = true;
    // It was woken while it ran, so it never waited.
    if (task.wait.wakeup) return give_up(task);
    // A waker waits for a task that is on its way out. Only `sched_wakeup` can show that, if it still looks runnable.
    task.was_preempted = event.previous_state == TaskState::Preempted;
    task.wait.stays.assign(1, {event.time(), std::nullopt});
}

void Scheduler::end_wait(Task& task, const SchedulerEvent& event) {
    Wait& wait = task.wait;
    if (task.was_preempted || event.time() < std::max(wait.start(), wait.wakeup.value_or(0))) return give_up(task);
    task.is_waiting = false;
    wait.end = event.time();
    wait.cpu = event.lane->cpu;
    wait.task = event.task;
    wait.first.match.add(event.match);
    if (wait.stays.empty()) wait.stays.push_back({wait.start(), wait.cpu});
    Wait::Stay& last = wait.stays.back();
    // If it runs elsewhere than it was put, it moved at a time that the trace does not hold.
    const bool was_put_nowhere = !last.cpu && wait.stays.size() == 1;
    last.cpu = was_put_nowhere || last.cpu == wait.cpu ? wait.cpu : std::nullopt;
    listener_->see_wait(wait, &event);
}

}  // namespace traceevt
