#include "output_files.hpp"
#include "session.hpp"

namespace traceevt::tool {
namespace {

struct CutArguments {
    CutOptions options;
    std::string path;
    std::string version = "7";
    std::string compression;
    bool force = false;
};

void run_cut(CutArguments arguments, Session& session) {
    if (arguments.path.empty()) throw Error("where to? Name the new file with -o");
    if (arguments.path == "-") {
        if (session.console.output_is_terminal()) throw Error("a trace.dat is not for a terminal; name a file with -o");
        arguments.path = "/dev/stdout";
    }
    CutOptions& options = arguments.options;
    options.version = arguments.version == "6" ? 6 : 7;
    if (arguments.compression == "none") options.compression = Compression::None;
    if (arguments.compression == "zlib") options.compression = Compression::Zlib;
    if (arguments.compression == "zstd") options.compression = Compression::Zstd;
    const Trace& trace = session.open();
    session.console.allow_progress();
    cut(trace, session.selection(trace), options, output_file(arguments.path, arguments.force));
}

}  // namespace

Command cut_command(Session& session) {
    const auto arguments = std::make_shared<CutArguments>();
    Command command{
        "cut",
        "Write a part of a trace as a new trace.dat",
        "traceevt cut trace.dat --from +150ms --to +200ms -o part.dat\n"
        "traceevt cut trace.dat -F sched_switch --cpu 2 --slim -o bug.dat\n"
        "traceevt cut tracefs-copy/ --file-version 6 -o old.dat",
        {text_option("-o,--output", "FILE", "The new file (required); - is standard output", arguments->path),
         flag("--force", "Replace the file if it exists", arguments->force),
         flag("--slim", "Leave out the formats, symbols, strings and task names that no kept record needs",
              arguments->options.slim),
         choice_option("--file-version", "6|7", "The version of trace.dat; by default 7", arguments->version),
         choice_option("--compression", "none|zlib|zstd", "For version 7; by default zstd", arguments->compression)},
        [arguments, &session] { run_cut(*arguments, session); }};
    command.add(session.selection_options());
    command.add(session.input_options());
    return command;
}

}  // namespace traceevt::tool
