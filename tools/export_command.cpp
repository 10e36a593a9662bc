#include "output_files.hpp"
#include "session.hpp"

namespace traceevt::tool {
namespace {

struct ExportArguments {
    std::string format;
    std::string output = "-";
    bool force = false;
};

void run_export(const ExportArguments& arguments, Session& session) {
    const bool has_file = arguments.output != "-";
    ExportOptions options{.for_terminal = !has_file && session.console.output_is_terminal()};
    if (arguments.format == "jsonl") options.format = ExportFormat::JsonLines;
    if (arguments.format == "csv") options.format = ExportFormat::Csv;
    if (arguments.format == "perfetto") options.format = ExportFormat::Perfetto;
    session.open_options.live = !has_file && options.format != ExportFormat::Csv;
    const Trace& trace = session.open();
    if (!has_file) return export_events(trace, session.selection(trace), options, session.console.sink());
    session.console.allow_progress();
    export_events(trace, session.selection(trace), options, output_file(arguments.output, arguments.force));
}

}  // namespace

Command export_command(Session& session) {
    const auto arguments = std::make_shared<ExportArguments>();
    Command command{
        "export",
        "Write the events as JSON Lines, CSV or a Perfetto trace",
        "traceevt export trace.dat | jq .fields\n"
        "traceevt export trace.dat --format csv -F sched_switch -o switches.csv\n"
        "traceevt export trace.dat --format csv -o tables/\n"
        "traceevt export trace.dat --format perfetto -o trace.pftrace",
        {choice_option("--format", "jsonl|csv|perfetto", "By default jsonl, unless OUT ends in .csv or .pftrace",
                       arguments->format),
         text_option("-o,--output", "OUT",
                     "A file in place of standard output; for CSV of several event types, a folder", arguments->output),
         flag("--force", "Replace files that exist", arguments->force)},
        [arguments, &session] { run_export(*arguments, session); }};
    command.add(session.usual_options());
    return command;
}

}  // namespace traceevt::tool
