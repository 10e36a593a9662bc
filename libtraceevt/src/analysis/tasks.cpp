#include <numeric>
#include <traceevt/tasks.hpp>

#include "base/cached_map.hpp"
#include "spans/overview.hpp"
#include "spans/scheduler_events.hpp"

namespace traceevt {
namespace {

class TaskTally final : SpanReader {
public:
    explicit TaskTally(const Job& job) : selection_(&job.plan()), overview_(job, *this, false) {
        SpanPass& pass = overview_.pass();
        pass.require_switches();
        for (const Lane& lane : pass.plan().lanes) {
            Cpu& cpu = cpus_[lane.cpu];
            cpu.is_chosen = selection_->wants_cpu(lane.cpu);
            cpu.is_listed = cpu.is_listed || (lane.cpu && lane.instance == pass.scheduler_source());
            cpu_of_lane_.push_back(overview_.counts(lane) ? &cpu : nullptr);
        }
    }

    TaskTimes run(std::size_t top) {
        overview_.run();
        TaskTimes result{overview_.unit(), overview_.window()};
        const std::uint64_t length = result.span.last - result.span.first;
        const SchedulerTypes types{selection_->captures[0]->catalog};
        const bool has_wakeups = has_records(*selection_, {types.waking, types.wakeup});
        for (const auto& [pid, task] : tasks_) {
            if (is_picked(task)) result.tasks.push_back(times_of(task, length, has_wakeups));
        }
        std::ranges::stable_sort(result.tasks, {}, [](const TaskTimes::Task& task) { return ~task.running; });
        result.task_count = result.tasks.size();
        result.tasks.resize(std::min(top, result.task_count));
        for (const auto& [number, cpu] : cpus_) {
            if (!cpu.is_chosen || (!cpu.is_listed && cpu.switches == 0)) continue;
            result.cpus.push_back({number, cpu.busy, cpu.idle, length - std::min(length, cpu.busy + cpu.idle),
                                   has_hard_irqs_ ? std::optional{cpu.hard_irq} : std::nullopt,
                                   has_soft_irqs_ ? std::optional{cpu.soft_irq} : std::nullopt, cpu.switches});
        }
        return result;
    }

private:
    struct Task {
        std::int32_t pid = 0;
        Comm name;
        bool is_in_window = false;
        bool ran_on_chosen_cpu = false;
        /// By TaskState.
        std::array<std::uint64_t, 7> times{};
        std::uint64_t switches = 0;
        std::uint64_t preemptions = 0;
        std::uint64_t migrations = 0;
    };
    struct Cpu {
        bool is_chosen = false;
        bool is_listed = false;
        std::uint64_t busy = 0;
        std::uint64_t idle = 0;
        std::uint64_t hard_irq = 0;
        std::uint64_t soft_irq = 0;
        std::uint64_t switches = 0;
    };

    Task& task_of(std::int32_t pid) { return tasks_[static_cast<std::uint32_t>(pid)]; }

    void see_span(const FoundSpan& span) override {
        Cpu* cpu = cpu_of_lane_[span.last.lane];
        if (cpu == nullptr) return;
        const std::uint64_t length = is_known(span) ? overview_.within(span.start, span.end) : 0;
        if (span.kind == SpanKind::Irq) {
            has_hard_irqs_ = true;
            cpu->hard_irq += length;
        } else if (span.kind == SpanKind::SoftIrq) {
            has_soft_irqs_ = true;
            cpu->soft_irq += length;
        } else {
            see_state(span, *cpu, length);
        }
    }

    void see_state(const FoundSpan& span, Cpu& cpu, std::uint64_t length) {
        const bool is_running = span.state == TaskState::Running;
        if (is_running) (span.pid == 0 ? cpu.idle : cpu.busy) += length;
        if (span.pid == 0) return;
        Task& task = task_of(span.pid);
        task.pid = span.pid;
        if (!span.comm.is_empty()) task.name = span.comm;
        task.times[static_cast<std::size_t>(span.state)] += length;
        if (!overview_.touches(span.start, span.end)) return;
        task.is_in_window = task.is_in_window || span.state != TaskState::Exited;
        task.ran_on_chosen_cpu = task.ran_on_chosen_cpu || (is_running && cpu.is_chosen);
    }

    void see_switch(const SchedulerEvent& event) override {
        Cpu* cpu = cpu_of_lane_[event.record->lane];
        if (cpu == nullptr || !overview_.touches(event.time(), event.time())) return;
        ++cpu->switches;
        if (event.previous.pid == 0) return;
        Task& task = task_of(event.previous.pid);
        task.pid = event.previous.pid;
        task.is_in_window = true;
        task.ran_on_chosen_cpu = task.ran_on_chosen_cpu || cpu->is_chosen;
        ++task.switches;
        task.preemptions += event.previous_state == TaskState::Preempted ? 1U : 0U;
    }

    void see_move(std::int32_t pid, std::uint64_t time) override {
        if (overview_.touches(time, time)) ++task_of(pid).migrations;
    }

    [[nodiscard]] bool is_picked(const Task& task) const {
        const ChosenTasks& chosen = *selection_->tasks[0];
        return task.is_in_window && (task.ran_on_chosen_cpu || selection_->cpus.empty()) &&
               (chosen.is_everyone() || chosen.has(task.pid) || chosen.asks_for(task.name.view()));
    }

    static TaskTimes::Task times_of(const Task& task, std::uint64_t length, bool has_wakeups) {
        using enum TaskState;
        const auto in = [&](TaskState state) { return task.times[static_cast<std::size_t>(state)]; };
        return {task.pid,
                unless_empty(task.name.view()),
                in(Running),
                has_wakeups || in(Waiting) != 0 ? std::optional{in(Waiting)} : std::nullopt,
                in(Preempted),
                in(Sleeping),
                in(Blocked),
                in(Exited),
                length - std::min(length, std::accumulate(task.times.begin(), task.times.end(), std::uint64_t{0})),
                task.switches,
                task.preemptions,
                task.migrations};
    }

    const Plan* selection_;
    Overview overview_;
    CachedMap<Task> tasks_;
    std::map<std::optional<std::uint32_t>, Cpu> cpus_;
    /// Null for one that does not count.
    std::vector<Cpu*> cpu_of_lane_;
    bool has_hard_irqs_ = false;
    bool has_soft_irqs_ = false;
};

}  // namespace

TaskTimes task_times(const Trace& trace, const Selection& selection, const TaskTimesOptions& options) {
    Job job{trace, selection};
    job.capture().require_times("`tasks`");
    TaskTimes result = TaskTally{job}.run(options.top);
    job.finish();
    return result;
}

}  // namespace traceevt
