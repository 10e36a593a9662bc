// The commands that say what a trace is, and whether it is sound.
#include "session.hpp"

namespace traceevt::tool {
namespace {

void run_formats(bool check, Session& session) {
    session.open_options.formats_only = true;
    const Trace& trace = session.open();
    const Formats result = formats(trace, session.selection(trace), {check});
    session.print(session.json ? to_json(result) : to_text(result));
    if (check && result.evaluate_fully != result.entries.size()) session.set_findings();
}

}  // namespace

Command info_command(Session& session) {
    Command command{"info",
                    "Say what a trace is, and what each CPU holds",
                    "traceevt info trace.dat\ntraceevt info --json perf.data",
                    {session.json_option()},
                    [&session] {
                        const Trace& trace = session.open();
                        session.show(info(trace, session.selection(trace)));
                    }};
    command.add(session.usual_options());
    return command;
}

Command formats_command(Session& session) {
    const auto check = std::make_shared<bool>(false);
    Command command{
        "formats",
        "List event types and their fields",
        "traceevt formats trace.dat -F sched\ntraceevt formats --check /sys/kernel/tracing --btf "
        "/sys/kernel/btf/vmlinux",
        {flag("--check", "Name each format that cannot be fully evaluated, and why", *check), session.json_option()},
        [check, &session] { run_formats(*check, session); }};
    command.add(session.filter_options());
    command.add(session.input_options());
    return command;
}

Command check_command(Session& session) {
    Command command{"check",
                    "Audit a trace for damage, lost events and faults of time",
                    "traceevt check trace.dat\ntraceevt check --json perf.data",
                    {session.json_option()},
                    [&session] {
                        session.keep_quiet_about_headers();
                        const Trace& trace = session.open();
                        const Audit audit = check(trace, session.selection(trace));
                        session.show(audit);
                        if (!audit.findings.empty()) session.set_findings();
                    }};
    command.add(session.usual_options());
    return command;
}

}  // namespace traceevt::tool
