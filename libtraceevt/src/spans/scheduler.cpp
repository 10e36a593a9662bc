#include "spans/scheduler.hpp"

namespace traceevt {

void Scheduler::see(const SchedulerEvent& event) {
    using enum SchedulerEvent::Kind;
    if (event.kind == Switch) {
        Task* previous = event.previous.pid == 0 ? nullptr : &task_of(event.previous);
        Task* next = event.task.pid == 0 ? nullptr : &task_of(event.task);
        if (previous != nullptr && previous->is_waiting) leave_while_waking(*previous, event);
        if (next != nullptr && next->is_waiting) end_wait(*next, event);
        if (previous != nullptr) previous->is_on_cpu = false;
        if (next != nullptr) next->is_on_cpu = true;
        if (!options_.states) return;
        switch_out(previous, event);
        return switch_in(next, event);
    }
    Task& task = task_of(event.task);
    if (event.kind == Migration) {
        if (task.is_waiting) move_wait(task, event);
        if (options_.states) note_cpu(task, event.cpu, true, event);
        return;
    }
    if (options_.states) wake(task, event);
    if (!options_.waits) return;
    if (event.kind != Wakeup || !task.is_waiting || task.wait.wakeup) start_wait(task, event);
    if (event.kind != Waking) enqueue(task, event);
}

void Scheduler::finish() {
    for (auto& [pid, task] : tasks_) {
        give_up(task);
        if (task.spell.state != TaskState::Unknown && task.spell.state != TaskState::Running)
            listener_->see_open_spell(task.spell);
    }
    for (std::size_t lane = 0; lane < cpus_.size(); ++lane) {
        Spell& spell = cpus_[lane].spell;
        if (spell.state != TaskState::Running) continue;
        const Task* task = spell.pid == 0 ? nullptr : &task_of({spell.pid});
        // Where switches are missing, the last that a CPU shows need not be its last.
        if (misfit_switches_ == 0 &&
            (task == nullptr || (task->spell.state == TaskState::Running && task->running_on == lane))) {
            listener_->see_open_spell(spell);
        } else {
            end_spell(spell, nullptr);
        }
    }
}

std::optional<std::uint64_t> Scheduler::oldest_wait() {
    std::optional<std::uint64_t> oldest;
    for (const auto& [pid, task] : tasks_) {
        if (task.is_waiting) oldest = std::min(oldest.value_or(UINT64_MAX), task.wait.start());
    }
    return oldest;
}

}  // namespace traceevt
