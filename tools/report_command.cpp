#include <atomic>

#include "session.hpp"

namespace traceevt::tool {
namespace {

struct ReportFlags {
    ReportOptions report;
    std::string layout = "trace-cmd";
    ListOptions list;
    bool checks_times = false;
    bool shows_filters = false;
    bool checks_formats = false;
};

void show_filters(const Selection& selection, Session& session) {
    const auto show = [&](const auto& lists) {
        for (const std::string& text : lists.filters) session.print(fmt::format(" '{}'\n", text));
        for (const std::string& text : lists.excluded) session.print(fmt::format(" not '{}'\n", text));
    };
    show(selection);
    for (const auto& entry : selection.file_filters) show(entry.second);
}

void run_report(ReportFlags& values, Session& session) {
    ReportOptions& options = values.report;
    options.kernel_layout = values.layout == "kernel";
    options.for_terminal = session.console.output_is_terminal();
    values.list.nanoseconds = options.nanoseconds;
    session.open_options.live = !values.list.last_events;
    const Trace& trace = session.open_several();
    if (values.checks_formats) {
        const std::string faults = unreadable_formats(trace);
        if (!faults.empty()) session.set_findings();
        return session.print(faults);
    }
    if (const std::optional<std::string> listing = list(trace, values.list)) return session.print(*listing);
    const Selection selection = session.selection(trace);
    if (values.shows_filters) {
        trace.validate(selection);
        show_filters(selection, session);
    }
    std::atomic<bool> has_time_faults = false;
    if (values.checks_times) {
        options.on_time_fault = [&](const std::string& message) {
            has_time_faults = true;
            session.console.say(message);
        };
    }
    report(trace, selection, options, session.console.sink());
    if (has_time_faults) session.set_findings();
}

Option refused(std::string names, std::string value, std::string advice) {
    return {std::move(names), std::move(value), "",
            [advice = std::move(advice)](const std::string& /*value*/) { throw Error(advice); }};
}

}  // namespace

Command report_command(Session& session) {
    const auto values = std::make_shared<ReportFlags>();
    ReportOptions& report = values->report;
    const std::string no_profile =
        "trace-cmd's profile is three commands here: `traceevt tasks` for where each task's time went, `traceevt "
        "latency --of "
        "wakeup|syscall|irq|softirq|function` for how long those took, and `traceevt stats` for counts and stacks";
    const std::string no_plugins =
        ".so plugins are not loaded. The stock ones are built in, -N turns them off, and a program can add its own "
        "printers through the library";
    Command command{
        "report",
        "Print the events, in trace-cmd's layout or the kernel's",
        "traceevt report trace.dat\n"
        "traceevt report -t --deltas --cpu 2 --from +150ms --to +151ms trace.dat\n"
        "traceevt report -F 'sched_switch: next_comm ~ \"kworker*\"' trace.dat\n"
        "traceevt report --layout kernel perf.data\n"
        "cat /sys/kernel/tracing/per_cpu/cpu0/trace_pipe_raw | traceevt report --formats /sys/kernel/tracing --cpu 0 -",
        {choice_option("--layout", "trace-cmd|kernel", "trace-cmd's (the default), or that of the kernel's trace file",
                       values->layout),
         flag("-t", "Times in nanoseconds", report.nanoseconds),
         flag("-l", "The latency layout", report.latency_format),
         flag("-R", "Raw fields", report.raw_fields),
         flag("-N", "Print formats alone, without the stock plugins", report.without_plugins),
         list_option("-r", "REGEX", "-R for these events", report.raw_events),
         list_option("-n", "REGEX", "-N for these events", report.events_without_plugins),
         {"-O", "OPTION",
          "parent, indent, offset, tailprint, depth, retval, retval-skip, retval-dec or retval-hex; =0 turns one off",
          [&report](const std::string& text) { report.set_plugin_option(text); }},
         flag("--ts-diff", "Show the gap since the line before", report.time_differences),
         flag("--deltas", "Show the gap since the line before on the same CPU, with a unit", report.deltas),
         flag("--ts-check", "Say where time runs backwards on a CPU", values->checks_times),
         flag("-w", "Show wake-up latencies; see also `traceevt latency`", report.wakeups),
         flag("--boundary", "Show where each sub-buffer starts", report.boundaries),
         flag("--debug", "Show each record's delta, offset and size, and the records between", report.debug),
         flag("-T", "Show the filters first", values->shows_filters),
         flag("-e", "List the byte order", values->list.byte_order),
         flag("-f", "List the symbols", values->list.symbols),
         flag("-P", "List the printk formats", values->list.strings),
         flag("-E", "List the events' names", values->list.event_names),
         {"--events", "", "List the events' formats",
          [values](const std::string& none) { values->list.formats = none; }},
         text_option("--event", "REGEX", "List the formats of these events", values->list.formats),
         flag("--check-events", "List the formats that cannot be read", values->checks_formats),
         flag("--cpus", "List the CPUs with data", values->list.cpus),
         flag("--first-event", "List them with the time of their first event", values->list.first_events),
         flag("--last-event", "List them with the time of their last event", values->list.last_events),
         flag("--stat", "List the ring buffer's statistics", values->list.statistics),
         flag("--uname", "List the traced machine's uname", values->list.uname),
         flag("--version", "List the recorder's version", values->list.recorder_version),
         refused("--profile", "", no_profile),
         refused("--by-comm", "", no_profile),
         refused("-G", "", no_profile),
         refused("-H", "HOOK", no_profile),
         refused("-L", "", no_plugins),
         refused("--plugin", "FILE", no_plugins),
         refused("-V,--verbose", "",
                 "there are no levels of messages; `traceevt check` and `traceevt formats --check` say more")},
        [values, &session] { run_report(*values, session); }};
    command.add(session.usual_options());
    return command;
}

}  // namespace traceevt::tool
