// Events that trace-cmd lays out with its stock plugins.
#include <fmt/core.h>

#include "base/strings.hpp"
#include "print/stand_ins.hpp"

namespace traceevt {
namespace {

/// The argument of the event's own print format that holds `part`, so that names come from the traced kernel.
std::optional<std::string> own_argument(const EventType& type, Abi abi, std::string_view part) {
    for (std::string& source : argument_sources(type.print_format(), abi)) {
        if (source.contains(part)) return std::move(source);
    }
    return std::nullopt;
}

std::optional<std::string> sched_format(const EventType& type, Abi abi) {
    if (type.name() == "sched_switch" &&
        has_fields(type, "prev_comm prev_pid prev_prio prev_state next_comm next_pid next_prio")) {
        const std::optional<std::string> state = own_argument(type, abi, "__print_flags");
        return fmt::format(R"("%s:%d [%d] %s ==> %s:%d [%d]", REC->prev_comm, REC->prev_pid, REC->prev_prio, {},
            REC->next_comm, REC->next_pid, REC->next_prio)",
                           state.value_or(R"(REC->prev_state ? __unnamed(REC->prev_state) : "R")"));
    }
    if ((type.name() != "sched_wakeup" && type.name() != "sched_wakeup_new") || !has_fields(type, "comm pid prio")) {
        return std::nullopt;
    }
    const bool success = has_fields(type, "success");
    const bool target = has_fields(type, "target_cpu");
    return fmt::format(R"("%s:%d [%d]{}{}", REC->comm, REC->pid, REC->prio{}{})", success ? " success=%d" : "",
                       target ? " CPU:%03d" : "", success ? ", REC->success" : "", target ? ", REC->target_cpu" : "");
}

std::optional<std::string> plugged_tracer_format(const Environment& environment, const EventType& type,
                                                 const PluginOptions& options) {
    if (type.name() == "kernel_stack" && has_fields(type, "caller")) {
        return R"("<stack trace >%s", )" + frames_source(type, options.offset);
    }
    if (type.name() == "raw_data" && has_fields(type, "id buf")) {
        return R"("# %x %s", REC->id, __print_hex(REC->buf, __get_dynamic_array_len(buf)))";
    }
    const bool repeats = type.name() == "func_repeats" && has_fields(type, "count top_delta_ts bottom_delta_ts");
    if ((type.name() != "function" && !repeats) || !has_fields(type, "ip parent_ip")) return std::nullopt;
    std::string text = options.offset ? "%pS " : "%ps";
    std::string arguments = ", REC->ip";
    if (has_fields(type, "args")) {
        text += "%s";
        arguments += ", " + arguments_source(type);
    }
    if (options.parent) {
        text += options.offset ? " <-- %pS " : " <-- %ps";
        arguments += ", REC->parent_ip";
    }
    if (repeats) {
        text += " (count: %d  last_ts: %s)";
        arguments += ", REC->count, " + last_repeat_source(environment);
    }
    return '"' + text + '"' + arguments;
}

std::optional<std::string> timer_format(const EventType& type) {
    constexpr std::string_view kFunction = R"(__has_symbol(REC->function)
        ? __sprintf("%ps/0x%llx", REC->function, __symbol_offset(REC->function))
        : __sprintf("%ps", REC->function))";
    if (type.name() == "hrtimer_start" && has_fields(type, "hrtimer function expires softexpires")) {
        return fmt::format(R"("hrtimer=0x%llx function=%s expires=%llu softexpires=%llu", __slot(REC->hrtimer), {},
            REC->expires, REC->softexpires)",
                           kFunction);
    }
    if (type.name() != "hrtimer_expire_entry" || !has_fields(type, "hrtimer now function")) return std::nullopt;
    return fmt::format(R"("hrtimer=0x%llx now=%llu function=%s", __slot(REC->hrtimer), REC->now, {})", kFunction);
}

std::optional<std::string> kmem_format(const EventType& type, Abi abi) {
    constexpr std::string_view kEvents =
        " kmalloc kmalloc_node kfree kmem_cache_alloc kmem_cache_alloc_node kmem_cache_free ";
    if (!kEvents.contains(" " + type.name() + " ") || !has_fields(type, "call_site")) return std::nullopt;
    const std::vector<std::string> sources = argument_sources(type.print_format(), abi);
    if (sources.empty()) return std::nullopt;
    std::string format =
        fmt::format(R"("%s" {}, __has_symbol(REC->call_site) ? __sprintf("(%pS) ", REC->call_site) : "")", sources[0]);
    for (const std::string& source : std::span{sources}.subspan(1)) format += ", " + source;
    return format;
}

/// Each mask has a bit for every operation that uses the argument in that way.
constexpr std::string_view kFutexFormat = R"("op=%s%s%s uaddr=0x%08llx%s%s%s%s",
    __print_symbolic(REC->op & 0x7f, {0, "FUTEX_WAIT"}, {1, "FUTEX_WAKE"}, {2, "FUTEX_FD"}, {3, "FUTEX_REQUEUE"},
        {4, "FUTEX_CMP_REQUEUE"}, {5, "FUTEX_WAKE_OP"}, {6, "FUTEX_LOCK_PI"}, {7, "FUTEX_UNLOCK_PI"},
        {8, "FUTEX_TRYLOCK_PI"}, {9, "FUTEX_WAIT_BITSET"}, {10, "FUTEX_WAKE_BITSET"}, {11, "FUTEX_WAIT_REQUEUE_PI"},
        {12, "FUTEX_CMP_REQUEUE_PI"}, {13, "FUTEX_LOCK_PI2"}),
    REC->op & 128 ? "|FUTEX_PRIVATE_FLAG" : "", REC->op & 256 ? "|FUTEX_CLOCK_REALTIME" : "", __slot(REC->uaddr),
    0x0a01 >> (REC->op & 31) & 1 ? __sprintf(" val=0x%08llx", __slot(REC->val)) :
    0x143e >> (REC->op & 31) & 1 ? __sprintf(" val=%llu", __slot(REC->val)) : "",
    0x2a41 >> (REC->op & 31) & 1 ? __sprintf(" utime=0x%08llx", __slot(REC->utime)) :
    0x1038 >> (REC->op & 31) & 1 ? __sprintf(" val2=%llu", __slot(REC->utime)) : "",
    0x1838 >> (REC->op & 31) & 1 ? __sprintf(" uaddr2=0x%08llx", __slot(REC->uaddr2)) : "",
    0x1e30 >> (REC->op & 31) & 1 ? __sprintf(" val3=0x%08llx", __slot(REC->val3)) : "")";

std::optional<std::string> tlb_format(const EventType& type, Abi abi) {
    const std::optional<std::string> reason = own_argument(type, abi, "__print_symbolic");
    if (type.name() != "tlb_flush" || !has_fields(type, "pages reason") || !reason) return std::nullopt;
    return fmt::format(R"C("pages=%ld reason=%s (%d)", REC->pages,
        REC->reason == 3 ? "local mm shootdown" : {}, REC->reason)C",
                       *reason);
}

std::optional<std::string> kvm_format(const Environment& environment, const EventType& type) {
    const Abi abi = environment.abi();
    const auto guest_function = [&](std::string_view field) {
        return environment.guests.empty() ? R"("")"
                                          : fmt::format("__guest_function(REC->common_pid, __slot(REC->{}))", field);
    };
    if (type.name() == "kvm_entry" && has_fields(type, "vcpu_id")) {
        return has_fields(type, "rip") ? R"(" vcpu %u rip 0x%llx%s", REC->vcpu_id, REC->rip, )" + guest_function("rip")
                                       : R"(" vcpu %u", REC->vcpu_id)";
    }
    if (type.name() != "kvm_exit" || !has_fields(type, "exit_reason guest_rip info1 info2")) return std::nullopt;
    const std::optional<std::string> reason = own_argument(type, abi, "__print_symbolic");
    if (!reason) return std::nullopt;
    return fmt::format(R"("reason %s rip 0x%llx%s info %llx %llx", {}, __slot(REC->guest_rip), {}, REC->info1,
        REC->info2)",
                       *reason, guest_function("guest_rip"));
}

}  // namespace

std::optional<std::string> plugin_stand_in(const Environment& environment, const EventType& type,
                                           const PluginOptions& options) {
    const std::string& system = type.system();
    if (system == "sched") return sched_format(type, environment.abi());
    if (system == "ftrace") return plugged_tracer_format(environment, type, options);
    if (system == "timer") return timer_format(type);
    if (system == "kmem") return kmem_format(type, environment.abi());
    if (system == "tlb") return tlb_format(type, environment.abi());
    if (system == "kvm") return kvm_format(environment, type);
    const bool futex = system == "syscalls" && type.name() == "sys_enter_futex";
    if (futex && has_fields(type, "uaddr op val utime uaddr2 val3")) return std::string{kFutexFormat};
    return probe_stand_in(environment, type);
}

}  // namespace traceevt
