#include <fmt/core.h>

#include <traceevt/tasks.hpp>

#include "base/text_table.hpp"
#include "base/time_text.hpp"
#include "spans/span_text.hpp"

namespace traceevt {

std::string to_text(const TaskTimes& times, const Terminal& terminal) {
    const std::uint64_t whole = times.span.last - times.span.first;
    const bool in_ticks = times.unit == TimeUnit::Ticks;
    // One unit for all cells, so that a column can be compared at a glance.
    const bool in_microseconds = whole < 10 * kMillisecond;
    const auto cell = [&](std::optional<std::uint64_t> value) -> std::string {
        if (!value) return "?";
        if (*value == 0) return "-";
        if (in_ticks) return grouped(*value);
        return fmt::format("{:.3f}", static_cast<double>(*value) / (in_microseconds ? 1e3 : 1e6));
    };
    const std::string_view unit = in_microseconds ? "microseconds" : "milliseconds";
    std::string text = fmt::format("{} from {} to {}. Times are in {}.\n", short_duration(whole, times.unit),
                                   time_text(times.span.first, times.unit), time_text(times.span.last, times.unit),
                                   in_ticks ? "ticks" : unit);

    TextTable tasks{{"task<", "running", "waiting", "preempted", "sleeping", "blocked", "exited", "unknown", "switches",
                     "migrations"}};
    for (const TaskTimes::Task& task : times.tasks) {
        tasks.add({task_text(task.pid, task.name.value_or("")), cell(task.running), cell(task.waiting),
                   cell(task.preempted), cell(task.sleeping), cell(task.blocked), cell(task.exited), cell(task.unknown),
                   grouped(task.switches), grouped(task.migrations)});
    }
    // A name is short, and to cut it would cut its pid.
    text += '\n' + tasks.text({SIZE_MAX, terminal.has_colour}) + more_rows(times.task_count - times.tasks.size());
    if (std::ranges::any_of(times.tasks, [](const TaskTimes::Task& task) { return !task.waiting; }))
        text += "With no wake-ups, waiting counts as sleeping or blocked. Record them with -e sched_waking.\n";

    TextTable cpus{{"CPU", "busy", "idle", "unknown", "hard IRQs", "soft IRQs", "switches", "busy", "<"}};
    for (const TaskTimes::Cpu& cpu : times.cpus) {
        const auto known = static_cast<double>(cpu.busy + cpu.idle);
        const auto busy = static_cast<double>(cpu.busy);
        cpus.add({cpu_text(cpu.cpu), cell(cpu.busy), cell(cpu.idle), cell(cpu.unknown), cell(cpu.hard_irq),
                  cell(cpu.soft_irq), grouped(cpu.switches), percent(busy, known),
                  bar(cpu.busy == 0 ? 0 : busy / known, 10)});
    }
    return text + '\n' + cpus.text(terminal);
}

}  // namespace traceevt
