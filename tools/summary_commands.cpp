// The commands that say what a trace is, and whether it is sound.
#include "analysis/json.hpp"
#include "session.hpp"

namespace traceevt::tool {
namespace {

void run_formats(bool check, Session& session) {
    const Capture& capture = session.open({.formats_only = true});
    const Plan plan = session.plan();
    const std::vector<FormatEntry> entries = list_formats(capture.catalog, plan.filters[0], check);
    for (const FormatEntry& entry : entries) capture.check_format(*entry.type);
    session.print(session.json ? json_text(entries, check) : check ? gaps_text(entries) : formats_text(entries));
    if (count_with_gaps(entries) != 0) session.set_findings();
}

}  // namespace

Command info_command(Session& session) {
    Command command{
        "info",
        "Say what a trace is, and what each CPU holds",
        "traceevt info trace.dat\ntraceevt info --json perf.data",
        {session.json_option()},
        [&session] {
            session.open();
            const Plan plan = session.plan();
            const Info info = gather_info(plan, session.run_options(plan.stored_size()));
            session.print_result(session.json ? json_text(info) : info_text(info, session.console.terminal()));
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
    Command command{
        "check",
        "Audit a trace for damage, lost events and faults of time",
        "traceevt check trace.dat\ntraceevt check --json perf.data",
        {session.json_option()},
        [&session] {
            session.keep_quiet_about_headers();
            session.open();
            const Plan plan = session.plan();
            const Audit result = audit(plan, session.run_options(plan.stored_size()));
            session.print_result(session.json ? json_text(result) : audit_text(result, session.console.terminal()));
            if (!result.findings.listed.empty()) session.set_findings();
        }};
    command.add(session.usual_options());
    return command;
}

}  // namespace traceevt::tool
