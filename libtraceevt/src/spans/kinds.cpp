#include "spans/kinds.hpp"

#include <fmt/format.h>

#include <array>

#include "base/strings.hpp"

namespace traceevt {
namespace {

constexpr std::array<KindFacts, 12> kKinds{{
    {"wakeup", "Wake-ups", "name", "task", "sched_waking or sched_wakeup", "sched_switch",
     "-e sched_waking -e sched_switch", true},
    {"state", "Task states", "state", "state", "sched_switch", "sched_switch", "-e sched_switch -e sched_waking"},
    {"syscall", "System calls", "syscall", "syscall", "sys_enter", "sys_exit", "-e raw_syscalls"},
    {"irq", "Hard interrupts", "name", "name", "irq_handler_entry", "irq_handler_exit",
     "-e irq_handler_entry -e irq_handler_exit"},
    {"softirq", "Soft interrupts", "vec", "vec", "softirq_entry", "softirq_exit", "-e softirq_entry -e softirq_exit"},
    {"block", "Block requests", "dev", "dev", "block_rq_issue", "block_rq_complete",
     "-e block_rq_issue -e block_rq_complete -e block_rq_requeue"},
    {"workqueue", "Work items", "function", "function", "workqueue_execute_start", "workqueue_execute_end",
     "-e workqueue_execute_start -e workqueue_execute_end"},
    {"function", "Function calls", "function", "function", "", "function graph records", "-p function_graph"},
    {"marker", "Markers", "marker", "marker", "markers", "markers",
     "-e sched_switch PROGRAM, which writes 'B|PID|NAME' and 'E|PID' to trace_marker"},
    {"timerlat", "Timer latencies", "context", "context,cpu", "", "timerlat records", "-p timerlat", true},
    {"osnoise", "Noise periods", "source", "source,cpu", "", "osnoise records", "-p osnoise"},
    {"between", "Pairs", "name", "task", "", "", "", true},
}};

}  // namespace

const KindFacts& facts_of(SpanKind kind) {
    return kKinds.at(static_cast<std::size_t>(kind));
}

std::string_view name(SpanKind kind) noexcept {
    return kKinds[std::min(static_cast<std::size_t>(kind), kKinds.size() - 1)].name;
}

SpanKind span_kind_named(std::string_view text) {
    const std::string wanted = lower_case(trimmed(text));
    std::vector<std::string_view> names;
    for (const KindFacts& facts : kKinds) {
        if (wanted == facts.name || wanted == std::string{facts.name} + 's') return static_cast<SpanKind>(names.size());
        names.push_back(facts.name);
    }
    names.pop_back();
    throw Error(fmt::format("'{}' is no kind of span; there are {}", text, fmt::join(names, ", ")));
}

TimeUnit duration_unit(SpanKind kind, TimeUnit clock) noexcept {
    const bool is_measured = kind == SpanKind::Function || kind == SpanKind::Timerlat || kind == SpanKind::Osnoise;
    return is_measured ? TimeUnit::Nanoseconds : clock;
}

SpanKind kind_asked_for(const SpanQuery& query) {
    if (query.between.empty() && !query.keys.empty())
        throw Error("--key says how the events of --between are paired; give both");
    if (query.between.empty() && query.kind != SpanKind::Between) return query.kind;
    if (query.between.size() != 2) throw Error("--between takes two events, once");
    if (query.kind != SpanKind::Between && query.kind != SpanQuery{}.kind)
        throw Error("--of and --between both say what to measure; give one");
    return SpanKind::Between;
}

}  // namespace traceevt
