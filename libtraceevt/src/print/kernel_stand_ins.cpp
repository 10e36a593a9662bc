// Events that the kernel prints with code of its own: tracers, system calls and probes.
#include <fmt/core.h>

#include "base/strings.hpp"
#include "catalog/parts.hpp"
#include "expr/lexer.hpp"
#include "print/stand_ins.hpp"

namespace traceevt {
namespace {

std::optional<std::string> tracer_format(const Environment& environment, const EventType& type) {
    const auto is = [&](std::string_view name, std::string_view fields) {
        return type.name() == name && has_fields(type, fields);
    };
    if (is("function", "ip parent_ip")) {
        return fmt::format(R"("%s%s%s", __frame(REC->ip), {},
            REC->parent_ip ? __sprintf(" <-%s", __frame(REC->parent_ip)) : "")",
                           arguments_source(type));
    }
    if (is("func_repeats", "ip parent_ip count top_delta_ts bottom_delta_ts")) {
        return R"C("%s <-%s (repeats: %u, last_ts: %s)", __frame(REC->ip), __frame(REC->parent_ip), REC->count, )C" +
               last_repeat_source(environment);
    }
    if (is("print", "ip buf")) return R"("%s: %s", __frame(REC->ip), REC->buf)";
    if (is("bputs", "ip str")) return R"("%s: %s", __frame(REC->ip), REC->str)";
    if (is("kernel_stack", "caller")) return R"("<stack trace>%s", )" + frames_source(type);
    if (is("user_stack", "caller")) return R"("<user stack trace>%s", )" + frames_source(type);
    if (is("raw_data", "id buf")) {
        return R"("# %x buf: %s", REC->id, __print_hex(REC->buf, __get_dynamic_array_len(buf)))";
    }
    if (is("timerlat", "seqnum context timer_latency")) {
        return R"("#%-5u context %6s timer_latency %9llu ns", REC->seqnum,
            __print_symbolic(REC->context, {0, "irq"}, {1, "thread"}, {2, "user-ret"}), REC->timer_latency)";
    }
    if (is("osnoise", "noise runtime max_sample hw_count nmi_count irq_count softirq_count thread_count")) {
        return fmt::format(R"("%llu %10llu %3llu.%05llu %7llu %6u %6u %6u %6u %6u", REC->runtime, REC->noise,
            {0} / 100000, {0} % 100000, REC->max_sample, REC->hw_count, REC->nmi_count, REC->irq_count,
            REC->softirq_count, REC->thread_count)",
                           "((REC->runtime - REC->noise) * 10000000 / REC->runtime)");
    }
    if (is("hwlat", "seqnum duration outer_duration tv_sec tv_nsec nmi_count nmi_total_ts")) {
        // Where the kernel cannot time NMIs it leaves the total at 0, and out of the text.
        return fmt::format(R"("#%-5u inner/outer(us): %4llu/%-5llu ts:%lld.%09ld%s%s%s", REC->seqnum, REC->duration,
            REC->outer_duration, REC->tv_sec, REC->tv_nsec, {},
            REC->nmi_count && REC->nmi_total_ts ? __sprintf(" nmi-total:%llu", REC->nmi_total_ts) : "",
            REC->nmi_count ? __sprintf(" nmi-count:%u", REC->nmi_count) : "")",
                           has_fields(type, "count") ? R"(__sprintf(" count:%d", REC->count))" : R"("")");
    }
    return std::nullopt;
}

/// Its flags are named by the arguments of its own print format, which are the fourth and fifth.
std::optional<std::string> openat_format(const EventType& type, Abi abi) {
    const std::vector<std::string> sources = argument_sources(type.print_format(), abi);
    if (sources.size() != 7 || !sources[5].contains("__print_flags")) return std::nullopt;
    return fmt::format(R"C("sys_openat(dfd: %lu, filename: %lu \"%s\", flags: %s%s%s)", __slot(REC->dfd),
        __slot(REC->filename), __get_str(__filename_val), {0}, {1},
        __contains({1}, "O_CREAT") || __contains({1}, "O_DIRECTORY") || __contains({1}, "O_TMPFILE")
            ? __sprintf(", mode: 0%03o", REC->mode) : "")C",
                       sources[4], sources[5]);
}

std::optional<std::string> syscall_format(const Environment& environment, const EventType& type) {
    std::string_view name = type.name();
    if (take_prefix(name, "sys_exit_") && has_fields(type, "ret")) {
        return c_literal(fmt::format("sys_{} -> 0x%lx", name)) + ", REC->ret";
    }
    if (!take_prefix(name, "sys_enter_") || type.own_fields().empty()) return std::nullopt;
    if (auto openat = name == "openat" ? openat_format(type, environment.abi()) : std::nullopt) return openat;
    const bool prefixed = likely_release(environment.catalog()) >= Release{6, 18};
    const std::span<const Field> slots = type.own_fields().subspan(1);
    std::string text;
    std::string arguments;
    for (std::size_t i = 0; i < slots.size() && slots[i].is_number(); ++i) {
        const std::string& slot = slots[i].name;
        text += fmt::format("{}{}: {}%lx", i == 0 ? "" : ", ", slot, prefixed ? "%s" : "");
        if (prefixed) arguments += fmt::format(R"(, __slot(REC->{}) < 10 ? "" : "0x")", slot);
        arguments += fmt::format(", __slot(REC->{})", slot);
        const std::string copied = "__" + slot + "_val";
        if (!has_fields(type, copied)) continue;
        if (i + 1 < slots.size() && type.print_format().contains("__print_dynamic_array(" + copied)) {
            text += "%s";
            arguments += fmt::format(", __user_buffer(__get_str({}), (u32)REC->{})", copied, slots[i + 1].name);
        } else {
            text += " \"%s\"";
            arguments += fmt::format(", __get_str({})", copied);
        }
    }
    return c_literal(fmt::format("sys_{}({})", name, text)) + arguments;
}

/// An event probe's format has nothing but ` name=value` for each field.
bool is_event_probe(const EventType& type, std::string_view text) {
    if (type.system() == "eprobes") return true;
    for (const Field& field : type.own_fields()) {
        const std::string_view element = std::string_view{field.type}.substr(0, field.type.find('['));
        if (!std::string_view{" u8 u16 u32 u64 s8 s16 s32 s64 __data_loc char "}.contains(element)) return false;
        if (!take_prefix(text, " " + field.name + "=")) return false;
        text.remove_prefix(std::min(text.find(' '), text.size()));
    }
    return text.empty() && !type.own_fields().empty();
}

/// The kernel shows a string that it could not read as `(fault)`, with no quotes.
std::string with_faults(std::string_view text, std::span<const std::string> sources) {
    std::string format;
    std::string arguments;
    auto source = sources.begin();
    for (bool in_quotes = false; !text.empty();) {
        in_quotes = source != sources.end() && source->starts_with("__get_str(") && take_prefix(text, "\"%s\"");
        if (in_quotes) {
            format += "%s";
            arguments += fmt::format(R"C(, __get_dynamic_array_len{} ? __sprintf("\"%s\"", {}) : "(fault)")C",
                                     source->substr(source->find('(')), *source);
            ++source;
            continue;
        }
        if (text[0] == '%' && source != sources.end()) arguments += ", " + *source++;
        format += text[0];
        text.remove_prefix(1);
    }
    return c_literal(format) + arguments;
}

/// Older kernels put commas between the fields in the format, but not in their own text.
std::string synthetic_format(const EventType& type) {
    std::string format{type.print_format()};
    for (const Field& field : type.own_fields()) {
        if (const std::size_t comma = format.find(", " + field.name + '='); comma != std::string::npos)
            format.erase(comma, 1);
    }
    return format;
}

}  // namespace

std::optional<std::string> probe_stand_in(const Environment& environment, const EventType& type) {
    const bool entry = has_fields(type, "__probe_ip");
    const bool exit = has_fields(type, "__probe_func __probe_ret_ip");
    if (!entry && !exit && !type.print_format().starts_with("\" ")) return std::nullopt;
    std::vector<std::string> sources = argument_sources(type.print_format(), environment.abi());
    if (sources.empty() || sources[0].size() < 2 || !sources[0].ends_with('"')) return std::nullopt;
    const std::string whole = unquoted(sources[0]);
    std::string_view text = whole;
    if (!environment.is_kernel()) {
        if (!entry && !exit && !is_event_probe(type, text)) return std::nullopt;
        return with_faults(text, std::span{sources}.subspan(1));
    }
    if (entry && take_prefix(text, "(%lx)") && sources.size() >= 2) {
        sources[1] = "REC->__probe_ip";
        return with_faults("(%pS)" + std::string{text}, std::span{sources}.subspan(1));
    }
    if (exit && take_prefix(text, "(%lx <- %lx)") && sources.size() >= 3) {
        sources[1] = "REC->__probe_ret_ip";
        sources[2] =
            R"(__has_symbol(REC->__probe_func) ? __frame(REC->__probe_func) : __sprintf("%ps", REC->__probe_func))";
        return with_faults("(%pS <- %s)" + std::string{text}, std::span{sources}.subspan(1));
    }
    if (!is_event_probe(type, text)) return std::nullopt;
    sources[0] = R"(__not_recorded("the event that the probe is attached to is not in the file"))";
    return with_faults("(%s)" + whole, sources);
}

std::optional<std::string> kernel_stand_in(const Environment& environment, const EventType& type) {
    if (type.system() == "ftrace") return tracer_format(environment, type);
    if (type.system() == "syscalls") return syscall_format(environment, type);
    if (type.system() == "synthetic") return synthetic_format(type);
    return probe_stand_in(environment, type);
}

}  // namespace traceevt
