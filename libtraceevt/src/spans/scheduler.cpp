#include "spans/scheduler.hpp"

#include "base/limits.hpp"

namespace traceevt {
namespace {

constexpr std::array<std::string_view, 5> kSchedulerEvents{"sched_switch", "sched_waking", "sched_wakeup",
                                                           "sched_wakeup_new", "sched_migrate_task"};

std::optional<std::uint64_t> number_in(const Record& record, const Field* field) {
    return field == nullptr ? std::nullopt : field->number(record.payload());
}

/// Nothing for the idle tasks, which are never woken, and for a number that no task can have.
std::optional<std::int32_t> task_in(const Record& record, const Field* field) {
    const std::uint64_t pid = number_in(record, field).value_or(0);
    return pid > 0 && pid < limits::kPids ? std::optional{static_cast<std::int32_t>(pid)} : std::nullopt;
}

std::optional<std::uint32_t> cpu_in(const Record& record, const Field* field) {
    const std::uint64_t cpu = number_in(record, field).value_or(UINT64_MAX);
    return cpu < limits::kCpus ? std::optional{static_cast<std::uint32_t>(cpu)} : std::nullopt;
}

Comm comm_in(const Record& record, const Field* field) {
    return field == nullptr ? Comm{} : Comm{as_text(field->bytes(record.payload()).value_or(Bytes{}))};
}

}  // namespace

SchedulerTypes::SchedulerTypes(const Catalog& catalog)
    : context_switch(catalog.find("sched", kSchedulerEvents[0])),
      waking(catalog.find("sched", kSchedulerEvents[1])),
      wakeup(catalog.find("sched", kSchedulerEvents[2])),
      wakeup_new(catalog.find("sched", kSchedulerEvents[3])),
      migrate(catalog.find("sched", kSchedulerEvents[4])) {}

bool SchedulerTypes::has(const EventType* type) {
    return type != nullptr && type->system() == "sched" && std::ranges::count(kSchedulerEvents, type->name()) != 0;
}

std::vector<const EventType*> SchedulerTypes::list() const {
    std::vector<const EventType*> types{context_switch, waking, wakeup, wakeup_new, migrate};
    std::erase(types, nullptr);
    return types;
}

Scheduler::Fields::Fields(const EventType* type) {
    if (type == nullptr) return;
    const auto either = [&](std::string_view first, std::string_view second) {
        const Field* field = type->find_field(first);
        return field != nullptr ? field : type->find_field(second);
    };
    id = type->id();
    pid = either("pid", "next_pid");
    name = either("comm", "next_comm");
    priority = either("prio", "next_prio");
    cpu = either("target_cpu", "dest_cpu");
    success = type->find_field("success");
    old_cpu = type->find_field("orig_cpu");
    previous_pid = type->find_field("prev_pid");
    previous_name = type->find_field("prev_comm");
    previous_state = type->find_field("prev_state");
}

Scheduler::Scheduler(const Plan& plan, const Plan& selection, std::size_t file, bool keeps_history)
    : plan_(&plan),
      capture_(plan.captures[file]),
      types_(capture_->catalog),
      sources_(plan, file, types_.list()),
      blind_spots_(plan, sources_.instances()),
      picker_(selection, file),
      switch_(types_.context_switch),
      waking_(types_.waking),
      wakeup_(types_.wakeup),
      wakeup_new_(types_.wakeup_new),
      migrate_(types_.migrate) {
    switch_.source = sources_.of(types_.context_switch);
    waking_.source = sources_.of(types_.waking);
    wakeup_.source = sources_.of(types_.wakeup);
    wakeup_new_.source = sources_.of(types_.wakeup_new);
    migrate_.source = sources_.of(types_.migrate);
    if (keeps_history) history_.emplace();
}

const Wait* Scheduler::see(const Record& record) {
    // The record that tells where a gap starts can lie after the window.
    if (record.has(Record::Loss) || record.time > plan_->to) return nullptr;
    const Lane& lane = plan_->lanes[record.lane];
    const auto is = [&](const Fields& fields) { return record.type == fields.id && lane.instance == fields.source; };
    if (is(switch_)) return see_switch(record, lane);
    if (is(waking_)) {
        see_waking(record, lane);
    } else if (is(wakeup_)) {
        see_wakeup(wakeup_, record, lane);
    } else if (is(wakeup_new_)) {
        see_wakeup(wakeup_new_, record, lane);
    } else if (is(migrate_)) {
        see_migration(record, lane);
    }
    return nullptr;
}

Scheduler::Task* Scheduler::waiting_task(std::int32_t pid) {
    const auto found = tasks_.find(pid);
    return found != tasks_.end() && found->second.is_waiting ? &found->second : nullptr;
}

void Scheduler::give_up(Task& task) {
    given_up_ += task.is_waiting && is_picked(task.wait) ? 1U : 0U;
    task.is_waiting = false;
}

/// A task is woken in one place at a time, so its latest wake-up is the one.
Scheduler::Task& Scheduler::start_wait(std::int32_t pid, const Fields& fields, const Record& record) {
    Task& task = tasks_[pid];
    give_up(task);
    task.is_waiting = true;
    task.was_preempted = false;
    Wait& wait = task.wait;
    wait.pid = pid;
    wait.name = comm_in(record, fields.name);
    wait.waking = wait.wakeup = std::nullopt;
    wait.is_new_task = &fields == &wakeup_new_;
    wait.stays.clear();
    wait.cpu = cpu_in(record, fields.cpu);
    wait.match = {};
    return task;
}

void Scheduler::see_waking(const Record& record, const Lane& lane) {
    const std::optional<std::int32_t> pid = task_in(record, waking_.pid);
    if (!pid || number_in(record, waking_.success) == 0U) return;
    Task& task = start_wait(*pid, waking_, record);
    task.wait.waking = record.time;
    task.wait.match = picker_.match(record, lane);
    task.waker = {record.lane, pid_of(record, lane), StackOwners::context_of(record.payload())};
}

/// Only here has the task been put on a run queue. The CPU in `sched_waking` is merely where it last ran.
void Scheduler::see_wakeup(const Fields& fields, const Record& record, const Lane& lane) {
    const std::optional<std::int32_t> pid = task_in(record, fields.pid);
    if (!pid || number_in(record, fields.success) == 0U) return;
    Task* task = waiting_task(*pid);
    if (task == nullptr || task->wait.wakeup || &fields == &wakeup_new_) task = &start_wait(*pid, fields, record);
    Wait& wait = task->wait;
    task->was_preempted = false;
    wait.wakeup = record.time;
    wait.cpu = cpu_in(record, fields.cpu);
    wait.stays.assign(1, {record.time, wait.cpu});
    wait.match.add(picker_.match(record, lane));
}

void Scheduler::see_migration(const Record& record, const Lane& lane) {
    const std::optional<std::int32_t> pid = task_in(record, migrate_.pid);
    Task* task = pid ? waiting_task(*pid) : nullptr;
    if (task == nullptr) return;
    Wait& wait = task->wait;
    const std::optional<std::uint32_t> old_cpu = cpu_in(record, migrate_.old_cpu);
    // With no `sched_wakeup`, a move by the waker itself is the choice of the first queue.
    const bool is_placement =
        !wait.wakeup && (wait.stays.empty() || !wait.stays.back().cpu) &&
        task->waker == std::tuple{record.lane, pid_of(record, lane), StackOwners::context_of(record.payload())};
    if (is_placement) {
        wait.stays.clear();
    } else if (wait.stays.empty()) {
        wait.stays.push_back({wait.start(), old_cpu});
    } else if (!wait.wakeup && !wait.stays.back().cpu) {
        wait.stays.back().cpu = old_cpu;
    }
    wait.cpu = cpu_in(record, migrate_.cpu);
    if (wait.stays.size() < limits::kStays) {
        wait.stays.push_back({record.time, wait.cpu});
    } else {
        wait.stays.back().cpu.reset();
    }
}

void Scheduler::see_switch_out(std::int32_t pid, const Record& record) {
    Task* task = waiting_task(pid);
    if (task == nullptr) return;
    // It was woken while it ran, so it never waited.
    if (task->wait.wakeup) return give_up(*task);
    // A waker waits for a task that is on its way out. Only `sched_wakeup` can show that, if it still looks runnable.
    task->was_preempted = (number_in(record, switch_.previous_state).value_or(1) & 0xffU) == 0;
    task->wait.stays.assign(1, {record.time, std::nullopt});
}

const Wait* Scheduler::see_switch(const Record& record, const Lane& lane) {
    const std::optional<std::int32_t> previous = task_in(record, switch_.previous_pid);
    const std::optional<std::int32_t> next = task_in(record, switch_.pid);
    if (previous) see_switch_out(*previous, record);
    if (history_ && lane.cpu) {
        if (history_->size() >= next_trim_) trim_history(record.time);
        history_->see_switch(*lane.cpu, record.time, previous.value_or(0), comm_in(record, switch_.previous_name),
                             next.value_or(0), comm_in(record, switch_.name));
    }
    Task* task = next ? waiting_task(*next) : nullptr;
    if (task == nullptr) return nullptr;
    Wait& wait = task->wait;
    if (task->was_preempted || record.time < std::max(wait.start(), wait.wakeup.value_or(0))) {
        give_up(*task);
        return nullptr;
    }
    task->is_waiting = false;
    wait.end = record.time;
    wait.cpu = lane.cpu;
    wait.name = comm_in(record, switch_.name);
    const std::optional<std::uint64_t> priority = number_in(record, switch_.priority);
    wait.priority = priority ? std::optional{static_cast<std::int32_t>(*priority)} : std::nullopt;
    wait.match.add(picker_.match(record, lane));
    if (wait.stays.empty()) wait.stays.push_back({wait.start(), lane.cpu});
    Wait::Stay& last = wait.stays.back();
    // If it runs elsewhere than it was put, it moved at a time that the trace does not hold.
    const bool was_put_nowhere = !last.cpu && wait.stays.size() == 1;
    last.cpu = was_put_nowhere || last.cpu == lane.cpu ? lane.cpu : std::nullopt;
    return &wait;
}

void Scheduler::trim_history(std::uint64_t now) {
    constexpr std::size_t kLeastBetweenTrims = 4096;
    std::uint64_t oldest = now;
    for (const auto& [pid, task] : tasks_) {
        if (task.is_waiting) oldest = std::min(oldest, task.wait.start());
    }
    history_->forget_before(oldest);
    next_trim_ = history_->size() + std::max(kLeastBetweenTrims, tasks_.size());
}

WaitParts Scheduler::parts_of(const Wait& wait) const {
    std::uint64_t now = std::clamp(wait.stays[0].from, wait.start(), wait.end);
    WaitParts parts{.waker = now - wait.start()};
    for (std::size_t i = 0; i < wait.stays.size(); ++i) {
        const std::uint64_t end =
            i + 1 < wait.stays.size() ? std::clamp(wait.stays[i + 1].from, now, wait.end) : wait.end;
        const std::optional<std::uint32_t> cpu = wait.stays[i].cpu;
        parts.unknown += cpu ? history_->add_turns(*cpu, now, end, parts.turns) : end - now;
        now = end;
    }
    std::ranges::stable_sort(parts.turns, std::greater{}, &CpuHistory::Turn::length);
    return parts;
}

std::uint64_t Scheduler::count_unpaired() const {
    return given_up_ + static_cast<std::uint64_t>(std::ranges::count_if(tasks_, [&](const auto& entry) {
               return entry.second.is_waiting && is_picked(entry.second.wait);
           }));
}

}  // namespace traceevt
