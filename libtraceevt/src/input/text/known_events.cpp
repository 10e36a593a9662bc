#include "input/text/known_events.hpp"

#include <algorithm>

namespace traceevt::text {
namespace {

std::vector<Form> forms_of(std::initializer_list<std::string_view> patterns) {
    return {patterns.begin(), patterns.end()};
}

/// Each list has the kernel's own form, those of trace-cmd's plugins, and that of raw fields where it differs.
std::vector<KnownEvent> all_known_events() {
    const std::vector<Form> wakeup = forms_of({
        "comm={comm:c} pid={pid:d} prio={prio:d} target_cpu={target_cpu:d}*",
        "{comm:c}:{pid:d} [{prio:d}] CPU:{target_cpu:d}",
        "comm={comm:c} pid={pid:d} prio={prio:d} success={success:d} target_cpu={target_cpu:d}*",
        "{comm:c}:{pid:d} [{prio:d}] success={success:d} CPU:{target_cpu:d}",
        "{comm:c}:{pid:d} [{prio:d}]<CANT FIND FIELD success> CPU:{target_cpu:d}",
    });
    const std::vector<Form> soft_irq = forms_of({"vec={vec:V} [action={:s}]", "vec={vec:V}"});
    const std::vector<Form> work = forms_of({"work struct {work:p}: function {function:f}", "work struct {work:p}",
                                             "work={work:p} function={function:f}", "work={work:p}"});
    const std::vector<Form> request_end = forms_of({
        "{dev:D} {rwbs:s} ({cmd:s}) {sector:u} + {nr_sector:u} {:s}[{error:d}]",
        "dev={dev:D} sector={sector:u} nr_sector={nr_sector:u}*",
    });
    const std::vector<Form> reason = forms_of({"({reason:s})", "reason={reason:s}"});
    return {
        {"sched", "sched_switch",
         forms_of({
             "prev_comm={prev_comm:c} prev_pid={prev_pid:d} prev_prio={prev_prio:d} prev_state={prev_state:S} ==> "
             "next_comm={next_comm:c} next_pid={next_pid:d} next_prio={next_prio:d}*",
             "{prev_comm:c}:{prev_pid:d} [{prev_prio:d}] {prev_state:S} ==> {next_comm:c}:{next_pid:d} [{next_prio:d}]",
             "{prev_comm:c}:{prev_pid:d} [{prev_prio:d}] {prev_state:S} ==> {next_comm:c}:{next_pid:d} [{next_prio:d}]"
             " Latency:*",
             "prev_comm={prev_comm:c} prev_pid={prev_pid:d} prev_prio={prev_prio:d} prev_state={prev_state:S} "
             "next_comm={next_comm:c} next_pid={next_pid:d} next_prio={next_prio:d}*",
         })},
        {"sched", "sched_waking", wakeup},
        {"sched", "sched_wakeup", wakeup},
        {"sched", "sched_wakeup_new", wakeup},
        {"sched", "sched_migrate_task",
         forms_of(
             {"comm={comm:c} pid={pid:d} prio={prio:d} orig_cpu={orig_cpu:d} dest_cpu={dest_cpu:d}*",
              "comm={comm:c} pid={pid:d} prio={prio:d} load={load:d} orig_cpu={orig_cpu:d} dest_cpu={dest_cpu:d}*"})},
        {"raw_syscalls", "sys_enter",
         forms_of({"NR {id:l} ({args:R})", "id={id:l} args={args:R}", "id={id:l} args={args:?}{:s}"})},
        {"raw_syscalls", "sys_exit", forms_of({"NR {id:l} = {ret:l}", "id={id:l} ret={ret:l}"})},
        {"irq", "irq_handler_entry", forms_of({"irq={irq:d} name={name:s}"})},
        {"irq", "irq_handler_exit", forms_of({"irq={irq:d} ret={ret:h}"})},
        {"irq", "softirq_entry", soft_irq},
        {"irq", "softirq_exit", soft_irq},
        {"irq", "softirq_raise", soft_irq},
        {"ipi", "ipi_entry", reason},
        {"ipi", "ipi_exit", reason},
        {"workqueue", "workqueue_execute_start", work},
        {"workqueue", "workqueue_execute_end", work},
        {"block", "block_rq_issue",
         forms_of({"{dev:D} {rwbs:s} {bytes:u} ({cmd:s}) {sector:u} + {nr_sector:u} {:s}[{comm:s}]",
                   "dev={dev:D} sector={sector:u} nr_sector={nr_sector:u}*"})},
        {"block", "block_rq_complete", request_end},
        {"block", "block_rq_requeue", request_end},
        {"osnoise", "irq_noise",
         forms_of({"~{desc:s}:{vector:d} start {:s} duration {duration:u} ns", "start={:s} *"})},
        {"osnoise", "softirq_noise",
         forms_of({"~{:s}:{vector:V} start {:s} duration {duration:u} ns", "start={:s} *"})},
        {"osnoise", "thread_noise", forms_of({"~{comm:c}:{pid:d} start {:s} duration {duration:u} ns", "comm=*"})},
        {"osnoise", "nmi_noise", forms_of({"start {:s} duration {duration:u} ns", "start={:s} *"})},
        {"ftrace", "timerlat",
         forms_of({"#{seqnum:u}~context~{context:T} timer_latency~{timer_latency:u} ns",
                   "seq:{seqnum:u}~context:{context:T}~timer_latency:{timer_latency:u}",
                   "seqnum={seqnum:u} context={context:T} timer_latency={timer_latency:u}"})},
        {"ftrace", "osnoise",
         forms_of({"{runtime:u}~{noise:u} ~{:s} ~{max_sample:u}~{hw_count:u}~{nmi_count:u}~{irq_count:u}~"
                   "{softirq_count:u}~{thread_count:u}",
                   "noise:{noise:u}~max_sample:{max_sample:u}~hw:{hw_count:u}~nmi:{nmi_count:u}~irq:{irq_count:u}~"
                   "softirq:{softirq_count:u}~thread:{thread_count:u}",
                   "noise={noise:u} *"})},
        {"ftrace", "print", forms_of({"ip={ip:f} buf={buf:s}", "{ip:f}: {buf:s}", "{ip:f}:{buf:s}", "{ip:?}{buf:s}"})},

        {"ftrace", "func_repeats",
         forms_of({"{ip:f} <-{parent_ip:f} (repeats: {count:u}, {:s}", "{ip:f} (count: {count:u} {:s}", "*"})},
    };
}

bool is_one_of(std::string_view word, std::string_view words) {
    return std::ranges::count(split(words, ' '), word) != 0;
}

bool read_as(std::string_view name, Body& body) {
    return std::ranges::any_of(known_event(name)->forms, [&](const Form& form) { return form.read(body.text, body); });
}

/// `fd: b, count: 0x1`. They are in hex, but for the one call that Linux 6.19 prints with flags by name.
void add_syscall_arguments(std::string_view text, Body& body) {
    const bool has_decimals = text.contains("flags: O_");
    for (Scanner in{text}; !in.is_done();) {
        in.blanks();
        const std::string_view key = in.word();
        if (!key.ends_with(':') || !std::ranges::all_of(key.substr(0, key.size() - 1), is_word_char)) continue;
        in.blanks();
        const char* start = in.position();
        Value value{key.substr(0, key.size() - 1)};
        const bool is_decimal = !in.take("0x") && has_decimals && in.next() != '0';
        const bool is_number = (is_decimal ? in.decimal(value.number) : in.hex(value.number)) != 0;
        while (!in.is_done() && in.next() != ',' && in.next() != ' ') in.skip(1);
        value.text = in.since(start);
        value.shape = is_number && key != "mode:" ? Shape::Unsigned : Shape::Text;
        if (is_number && !has_decimals) value.shape = Shape::Unsigned;
        if (!value.key.empty()) body.values.push_back(value);
        // A string that the kernel has copied can hold anything.
        if (in.take(" \"")) in.skip(std::min(in.rest().find("\", "), in.rest().size()));
        in.take(',');
    }
}

/// `254,16   D  WS 2 + 2 [mount]`. The numbers are those of linux/blktrace_api.h.
bool read_blk(Body& body) {
    static const Form head{"~{device:D} ~{step:s} ~{rwbs:s} {rest:s}"};
    static const Form extent{"{sector:u} + {bytes:u} {:s}"};
    constexpr std::uint64_t kRead = 1U << 16;
    constexpr std::uint64_t kWrite = 1U << 17;
    if (!body.text.substr(0, 8).contains(',') || !head.read(body.text, body)) return false;
    const std::string_view step = body.values[1].text;
    const std::string_view rest = body.values[3].text;
    const std::size_t number = step.size() == 1 ? std::string_view{"QMFGSRDCPU"}.find(step) + 1 : 0;
    const std::uint64_t action = number | (body.values[2].text.contains('W') ? kWrite : kRead);
    body.values.resize(1);
    body.values.push_back({"action", step, action, Shape::Unsigned});
    if (extent.read(rest, body)) {
        body.values.back().number <<= 9;
    } else {
        std::uint64_t sector = 0;
        Scanner{rest}.decimal(sector);
        body.values.push_back({"sector", {}, sector, Shape::Unsigned});
        body.values.push_back({"bytes", {}, 0, Shape::Unsigned});
    }
    return true;
}

/// What follows ` <-` or ` <-- `, if the text has that first, or after a module or arguments. Otherwise it is null.
std::string_view caller_in(std::string_view text) {
    for (Scanner in{text}; !in.is_done(); in.take('<')) {
        const std::string_view before = in.run([](Characters c) { return c != '<'; });
        const bool follows_call =
            before == " " || before.ends_with(") ") || before.ends_with("] ") || before.starts_with('+');
        if (!follows_call || !in.take("<-")) continue;
        in.take("- ");
        return function_in(in.rest());
    }
    return {};
}

/// With the option `fields`, the kernel cannot print its own types of record.
std::string_view name_of_own_type(std::string_view number, Body& body) {
    if (number != "5") return number == "1" ? "function" : number == "6" ? "bprint" : "unknown";
    body.values.push_back({.key = "buf", .shape = Shape::Unknown});
    return "print";
}

}  // namespace

const KnownEvent* known_event(std::string_view name) {
    static const std::vector<KnownEvent> events = all_known_events();
    const auto found = std::ranges::find(events, name, &KnownEvent::name);
    return found == events.end() ? nullptr : &*found;
}

std::string_view system_of(std::string_view name, std::string_view body) {
    static constexpr std::array<std::pair<std::string_view, std::string_view>, 15> kByPrefix{
        {{"sched_", "sched"},
         {"sys_enter_", "syscalls"},
         {"sys_exit_", "syscalls"},
         {"block_", "block"},
         {"workqueue_", "workqueue"},
         {"hrtimer_", "timer"},
         {"timer_interrupt_", "powerpc"},
         {"timer_", "timer"},
         {"doorbell_", "powerpc"},
         {"cpu_idle", "power"},
         {"cpu_frequency", "power"},
         {"ipi_", "ipi"},
         {"signal_", "signal"},
         {"funcgraph_", "ftrace"},
         {"fgraph_", "ftrace"}}};
    if (is_one_of(
            name,
            "function bprint bputs kernel_stack user_stack raw_data hwlat blktrace wakeup context_switch unknown"))
        return "ftrace";
    if (body.starts_with("vector=") && (name.ends_with("_entry") || name.ends_with("_exit"))) return "irq_vectors";
    if (body.starts_with("pt_regs=") && name.starts_with("irq_")) return "powerpc";
    const auto* found = std::ranges::find_if(kByPrefix, [&](const auto& row) { return name.starts_with(row.first); });
    return found == kByPrefix.end() ? "unknown" : found->second;
}

void read_function(Body& body) {
    static const Form raw{"ip={ip:f} parent_ip={parent_ip:f}"};
    if (Scanner{body.text}.take("ip=") && raw.read(body.text, body)) return;
    const std::string_view name = function_in(body.text.substr(run_length(body.text, kBlank)));
    body.add("ip", Shape::Text, name);
    const std::string_view caller = caller_in({name.data() + name.size(), body.text.data() + body.text.size()});
    if (!caller.empty()) body.add("parent_ip", Shape::Text, caller);
}

bool read_named_syscall(std::string_view name, Body& body) {
    static const std::vector<Form> results = forms_of({"{ret:l}", "{:s} -> {ret:l}", "{:s}ret={ret:l}"});
    body.values.push_back({.key = "__syscall_nr", .shape = Shape::Unknown});
    if (name.starts_with("sys_exit_"))
        return std::ranges::any_of(results, [&](const Form& form) { return form.read(body.text, body); });
    std::string_view text = body.text;
    if (text.starts_with("__syscall_nr=") || text.starts_with("nr=") || text.starts_with("op=")) {
        if (text.starts_with("__syscall_nr=")) body.values.clear();
        add_keyed_values(text, body.values);
        return true;
    }
    if (text.starts_with("sys_") && text.ends_with(')')) {
        take_until(text, '(');
        if (!text.empty()) text.remove_suffix(1);
    }
    add_syscall_arguments(text, body);
    return true;
}

std::string_view read_unnamed(Body& body, std::string& storage) {
    std::string_view text = body.text;
    if (const std::string_view after = text.substr(function_in(text).size()); after.size() < text.size()) {
        if (after.ends_with(')') && after.contains(" (repeats: ") && read_as("func_repeats", body))
            return "func_repeats";
        const bool is_alone = after.empty() || (after[0] == '+' && !after.contains(": "));
        if ((is_alone || caller_in(after).data() != nullptr) && !text.starts_with('<') && !text.starts_with('#')) {
            read_function(body);
            return "function";
        }
    }
    if (text == "<stack trace>") return "kernel_stack";
    if (text == "<user stack trace>") return "user_stack";
    if (take_prefix(text, "UNKNOWN TYPE ")) return name_of_own_type(text, body);
    const std::string_view word = text.substr(0, run_length(text, kWordCharacter));
    const std::string_view after = text.substr(word.size());
    if (word.starts_with("sys_") && (after.starts_with('(') || after.starts_with(" -> "))) {
        storage.assign(after.starts_with('(') ? "sys_enter_" : "sys_exit_").append(word.substr(4));
        if (read_named_syscall(storage, body)) return storage;
        body.values.clear();
    }
    if (text.starts_with("# ")) return "raw_data";
    if (text.starts_with('#')) return read_as("timerlat", body) ? "timerlat" : "hwlat";
    if (read_blk(body)) return "blktrace";
    if (read_as("osnoise", body)) return "osnoise";
    if (text.contains(" ==> [")) return "context_switch";
    if (text.contains("   + [")) return "wakeup";

    return "unknown";
}

}  // namespace traceevt::text
