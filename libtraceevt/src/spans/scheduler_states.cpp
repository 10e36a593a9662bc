// What each task is doing. A spell counts only if the event that ends it is one that can follow.
#include "spans/scheduler.hpp"

namespace traceevt {
namespace {

bool is_asleep(TaskState state) {
    return state == TaskState::Sleeping || state == TaskState::Blocked;
}

}  // namespace

void Scheduler::start_spell(Spell& spell, TaskState state, const SchedulerEvent::Task& task,
                            const SchedulerEvent& event) {
    spell.state = state;
    spell.pid = task.pid;
    spell.name = task.name;
    keep(spell.first, event);
}

void Scheduler::end_spell(Spell& spell, const SchedulerEvent* last) {
    if (spell.state != TaskState::Unknown) listener_->see_spell(spell, last);
    spell.state = TaskState::Unknown;
}

void Scheduler::wake(Task& task, const SchedulerEvent& event) {
    const TaskState state = task.spell.state;
    const bool is_first_half = event.kind == SchedulerEvent::Kind::Waking;
    const bool is_new = event.kind == SchedulerEvent::Kind::NewTask;
    const bool was_being_woken = std::exchange(task.is_being_woken, false);
    if (!is_new && (state == TaskState::Running || state == TaskState::Preempted)) {
        // It is on a run queue already, but may be about to leave it.
        task.is_being_woken = is_first_half;
        return;
    }
    if (event.kind == SchedulerEvent::Kind::Wakeup) {
        if (was_being_woken && is_asleep(state)) task.spell.state = TaskState::Waiting;
        if (task.spell.state == TaskState::Waiting) return task.spell.first.match.add(event.match);
    }
    if (is_new) task.last_cpu = event.cpu;
    const bool fits = is_new ? state == TaskState::Exited : is_asleep(state);
    if (state != TaskState::Running) end_spell(task.spell, fits ? &event : nullptr);
    start_spell(task.spell, TaskState::Waiting, event.task, event);
}

/// `task` is null for an idle one, here and in `switch_in`.
void Scheduler::switch_out(Task* task, const SchedulerEvent& event) {
    const std::uint16_t lane = event.record->lane;
    Cpu& cpu = cpus_[lane];
    const bool was_known = cpu.spell.state == TaskState::Running;
    const bool fits = was_known && cpu.spell.pid == event.previous.pid;
    if (was_known && !fits) {
        misfit_switches_ += cpu.follows_loss ? 0U : 1U;
        Task* gone = cpu.spell.pid == 0 ? nullptr : &task_of({cpu.spell.pid});
        if (gone != nullptr && gone->spell.state == TaskState::Running && gone->running_on == lane)
            gone->spell.state = TaskState::Unknown;
    }
    if (fits) cpu.spell.name = event.previous.name;
    end_spell(cpu.spell, fits ? &event : nullptr);
    cpu.follows_loss = false;
    if (task == nullptr) return;

    const bool is_running = task->spell.state == TaskState::Running;
    // The clocks of two CPUs can differ by more than it takes to go from one to the other.
    if (fits && is_running && task->running_on != lane) return;
    if (!is_running) end_spell(task->spell, nullptr);
    start_spell(task->spell, event.previous_state, event.previous, event);
    note_cpu(*task, event.lane->cpu, false, event);
}

void Scheduler::switch_in(Task* task, const SchedulerEvent& event) {
    start_spell(cpus_[event.record->lane].spell, TaskState::Running, event.task, event);
    if (task == nullptr) return;
    Spell& spell = task->spell;
    if (std::exchange(task->is_being_woken, false) && is_asleep(spell.state)) spell.state = TaskState::Waiting;
    if (spell.state != TaskState::Running) end_spell(spell, spell.state == TaskState::Exited ? nullptr : &event);
    spell.state = TaskState::Running;
    spell.pid = event.task.pid;
    task->running_on = event.record->lane;
    note_cpu(*task, event.lane->cpu, false, event);
}

/// A task that turns up on another CPU has moved, whether that was recorded or not.
void Scheduler::note_cpu(Task& task, std::optional<std::uint32_t> cpu, bool is_a_move, const SchedulerEvent& event) {
    if (is_a_move || (cpu && task.last_cpu && *cpu != *task.last_cpu))
        listener_->see_move(is_a_move ? event.task.pid : task.spell.pid, event.time());
    task.last_cpu = cpu;
}

}  // namespace traceevt
