#include "export/perfetto_schema.hpp"

#include <array>

namespace traceevt::perfetto {
namespace {

constexpr std::string_view kWakeupMessage = "$comm pid prio ?success ?target_cpu";

constexpr std::array kKnownEvents{
    KnownEvent{"ftrace", "print", 3, "?ip $buf"},
    KnownEvent{"sched", "sched_switch", 4, "$prev_comm prev_pid prev_prio prev_state $next_comm next_pid next_prio"},
    KnownEvent{"power", "cpu_frequency", 11, "state cpu_id"},
    KnownEvent{"power", "cpu_frequency_limits", 12, "min_freq max_freq cpu_id"},
    KnownEvent{"power", "cpu_idle", 13, "state cpu_id"},
    KnownEvent{"sched", "sched_wakeup", 17, kWakeupMessage},
    KnownEvent{"sched", "sched_waking", 20, kWakeupMessage},
    KnownEvent{"irq", "softirq_entry", 24, "vec"},
    KnownEvent{"irq", "softirq_exit", 25, "vec"},
    KnownEvent{"irq", "softirq_raise", 26, "vec"},
    KnownEvent{"irq", "irq_handler_entry", 36, "irq $name"},
    KnownEvent{"irq", "irq_handler_exit", 37, "irq ret"},
    KnownEvent{"sched", "sched_wakeup_new", 114, kWakeupMessage},
    KnownEvent{"task", "task_newtask", 235, "pid $comm clone_flags ?oom_score_adj"},
    KnownEvent{"task", "task_rename", 236, "pid $oldcomm $newcomm ?oom_score_adj"},
    KnownEvent{"sched", "sched_process_free", 240, "$comm pid prio"},
    KnownEvent{"ftrace", "funcgraph_entry", 437, "depth func"},
    KnownEvent{"ftrace", "fgraph_retaddr_entry", 437, "depth func"},
    KnownEvent{"ftrace", "funcgraph_exit", 438, "calltime depth func ?overrun rettime"},
};

}  // namespace

const KnownEvent* known_event(const EventType& type) {
    for (const KnownEvent& known : kKnownEvents) {
        if (known.name == type.name() && known.system == type.system()) return &known;
    }
    return nullptr;
}

}  // namespace traceevt::perfetto
