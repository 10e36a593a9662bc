// What is made from spans, as JSON documents. docs/spans.md describes their keys, which are a promise.
#include <traceevt/latency.hpp>
#include <traceevt/tasks.hpp>

#include "base/json_object.hpp"

namespace traceevt {
namespace {

std::optional<std::uint64_t> if_any(const Durations& durations, std::uint64_t value) {
    return durations.count == 0 ? std::nullopt : std::optional{value};
}

JsonObject& add_durations(JsonObject& object, const Durations& own) {
    object("count", own.count)("total_ns", own.total)("min_ns", if_any(own, own.least));
    return object("mean_ns", if_any(own, own.mean()))("max_ns", if_any(own, own.most));
}

using TurnOnCpu = std::pair<std::optional<std::uint32_t>, WaitCauses::Turn>;

/// Over all queues, each with the interrupts that broke into it. The longest comes first.
std::vector<TurnOnCpu> all_turns(const WaitCauses& causes) {
    std::map<std::pair<std::optional<std::uint32_t>, std::int32_t>, WaitCauses::Turn> sums;
    for (const WaitCauses::Queue& queue : causes.queues) {
        for (const WaitCauses::Turn& turn : queue.turns) {
            WaitCauses::Turn& sum =
                sums.try_emplace({queue.cpu, turn.pid}, WaitCauses::Turn{turn.pid, turn.name, turn.priority})
                    .first->second;
            sum.length += turn.length + turn.interrupted;
        }
    }
    std::vector<TurnOnCpu> turns;
    turns.reserve(sums.size());
    for (const auto& [place, turn] : sums) turns.emplace_back(place.first, turn);
    std::ranges::stable_sort(turns, {}, [](const TurnOnCpu& one) { return ~one.second.length; });
    return turns;
}

void add_turn(JsonObject& entry, const WaitCauses::Turn& turn) {
    add_task(entry, turn)("prio", turn.priority)("ns", turn.length);
}

void add_queue(JsonObject& entry, const WaitCauses::Queue& queue) {
    std::vector<WaitCauses::Turn> tasks;
    std::uint64_t idle = 0;
    for (const WaitCauses::Turn& turn : queue.turns) {
        if (turn.pid == 0) {
            idle = turn.length;
        } else {
            tasks.push_back(turn);
        }
    }
    entry("cpu", queue.cpu)("start_ts", queue.start)("end_ts", queue.end).list("tasks", tasks, add_turn);
    entry("hard_irq_ns", queue.hard_irq)("soft_irq_ns", queue.soft_irq)("idle_ns", idle)("unknown_ns", queue.unknown);
}

void add_causes(JsonObject& object, const WaitCauses& causes) {
    static constexpr std::array kContexts{"task", "softirq", "hardirq", "nmi", "unknown"};
    object("prio", causes.priority)("waker", nullptr)("waker_ns", causes.waker_side);
    if (const std::optional<WaitCauses::Waker>& known = causes.waker) {
        JsonObject waker;
        add_task(waker, *known)("prio", known->priority)("cpu", known->cpu);
        waker("context", kContexts.at(static_cast<std::size_t>(known->context)))("interrupt", known->interrupt);
        object.object("waker", waker);
    }
    std::uint64_t unknown = 0;
    for (const WaitCauses::Queue& queue : causes.queues) unknown += queue.unknown;
    object("unknown_ns", unknown).list("queues", causes.queues, add_queue);
    object.list("silences", causes.silences, [](JsonObject& entry, const WaitCauses::Silence& silence) {
        entry("cpu", silence.cpu)("start_ts", silence.start)("end_ts", silence.end)("ns", silence.length);
    });
}

void add_case(JsonObject& entry, const Latencies::Case& worst) {
    entry("latency_ns", worst.duration)("start_ts", worst.start)("end_ts", worst.end)("cpu", worst.cpu);
    add_task(entry, worst)("text", worst.text);
    if (worst.causes) add_causes(entry, *worst.causes);
    entry.list("ran_instead", all_turns(worst.causes.value_or(WaitCauses{})),
               [](JsonObject& other, const TurnOnCpu& turn) { add_turn(other("cpu", turn.first), turn.second); });
    if (worst.call) {
        entry("callers", worst.call->callers)("self_ns", worst.call->self);
        entry.list("children", worst.call->children, [](JsonObject& other, const Latencies::Callee& child) {
            other("name", child.name)("calls", child.calls)("total_ns", child.total);
        });
    }
    entry("command", worst.command)("timeline_command", worst.timeline_command);
}

JsonObject& add_latencies(JsonObject& object, const Latencies& latencies) {
    const Durations& all = latencies.all;
    const auto& [p50, p99, p999] = latencies.percentiles;
    const auto& [across_losses, before_all_cpus, unpaired] = latencies.set_aside;
    object("kind", name(latencies.kind))("start_event", latencies.start_event)("end_event", latencies.end_event);
    add_durations(object("unit", unit_name(duration_unit(latencies.kind, latencies.unit))), all);
    object("p50_ns", if_any(all, p50))("p99_ns", if_any(all, p99))("p999_ns", if_any(all, p999));
    object("set_aside", across_losses + before_all_cpus)("across_lost_events", across_losses);
    object("before_all_cpus", before_all_cpus)("unpaired", unpaired);
    object.list("histogram", latencies.histogram, [](JsonObject& entry, const Latencies::Bucket& bucket) {
        entry("from_ns", bucket.from)("below_ns", bucket.below)("count", bucket.count);
    });
    object("by", latencies.by).list("groups", latencies.groups, [](JsonObject& entry, const Latencies::Group& group) {
        add_durations(entry("key", group.key), group.durations);
    });
    object.list("tasks", latencies.tasks, [](JsonObject& entry, const Latencies::Task& task) {
        add_durations(add_task(entry, task), task.durations);
    });
    return object.list("worst", latencies.worst, [&](JsonObject& entry, const Latencies::Case& worst) {
        add_case(entry, worst);
        if (latencies.unit == TimeUnit::Unknown) entry("start_ts", nullptr)("end_ts", nullptr);
    });
}

}  // namespace

std::string to_json(const Latencies& latencies) {
    JsonObject document;
    return add_latencies(document, latencies).text();
}

std::string to_json(const LatencyChange& change) {
    JsonObject document;
    JsonObject before;
    JsonObject after;
    document.object("before", add_latencies(before, change.before)).object("after", add_latencies(after, change.after));
    document("by", change.after.by)
        .list("groups", change.groups, [](JsonObject& entry, const LatencyChange::Group& group) {
            JsonObject one;
            JsonObject other;
            entry("key", group.key)
                .object("before", add_durations(one, group.before))
                .object("after", add_durations(other, group.after));
        });
    return document.text();
}

std::string to_json(const TaskTimes& times) {
    JsonObject document;
    add_span(document("unit", unit_name(times.unit)), times.span)("task_count", times.task_count);
    document.list("tasks", times.tasks, [](JsonObject& entry, const TaskTimes::Task& task) {
        add_task(entry, task)("running_ns", task.running)("waiting_ns", task.waiting)("preempted_ns", task.preempted);
        entry("sleeping_ns", task.sleeping)("blocked_ns", task.blocked)("exited_ns", task.exited)("unknown_ns",
                                                                                                  task.unknown);
        entry("switches", task.switches)("preemptions", task.preemptions)("migrations", task.migrations);
    });
    document.list("cpus", times.cpus, [](JsonObject& entry, const TaskTimes::Cpu& cpu) {
        entry("cpu", cpu.cpu)("busy_ns", cpu.busy)("idle_ns", cpu.idle)("unknown_ns", cpu.unknown);
        entry("hard_irq_ns", cpu.hard_irq)("soft_irq_ns", cpu.soft_irq)("switches", cpu.switches);
    });
    return document.text();
}

}  // namespace traceevt
