#include "output/cut.hpp"
#include "output_files.hpp"
#include "session.hpp"

namespace traceevt::tool {
namespace {

struct CutArguments {
    CutOptions options;
    std::string version = "7";
    std::string compression;
    bool force = false;
};

CutOptions settled_cut_options(const CutArguments& arguments, Session& session) {
    CutOptions options = arguments.options;
    if (options.path.empty()) throw Error("where to? Name the new file with -o");
    if (options.path == "-") {
        if (session.console.output_is_terminal()) throw Error("a trace.dat is not for a terminal; name a file with -o");
        options.path = "/dev/stdout";
    }
    refuse_foreign_suffix(options.path, "csv json jsonl pftrace perfetto-trace",
                          "it writes a trace.dat, and `traceevt export` writes JSON Lines, CSV and Perfetto");
    options.version = arguments.version == "6" ? 6 : 7;
    const Compression usual = options.version == 6 ? Compression::None : Compression::Zstd;
    options.compression = compression_named(arguments.compression).value_or(usual);
    if (options.version == 6 && options.compression != Compression::None) {
        throw Error("version 6 is never compressed; leave out --compression, or use --file-version 7");
    }
    options.on_notice = [&session](std::string_view message) { session.notice(message); };
    return options;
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
        {text_option("-o,--output", "FILE", "The new file (required); - is standard output", arguments->options.path),
         flag("--force", "Replace the file if it exists", arguments->force),
         flag("--slim", "Leave out the formats, symbols, strings and task names that no kept record needs",
              arguments->options.slim),
         choice_option("--file-version", "6|7", "The version of trace.dat; by default 7", arguments->version),
         choice_option("--compression", "none|zlib|zstd", "For version 7; by default zstd", arguments->compression)},
        [arguments, &session] {
            CutOptions options = settled_cut_options(*arguments, session);
            options.file = rules_for_output(session.open(), arguments->force);
            const Plan plan = session.plan();
            session.console.allow_progress();
            cut(plan, options, session.run_options(plan.stored_size() * (options.slim ? 2 : 1)));
        }};
    command.add(session.selection_options());
    command.add(session.input_options());
    return command;
}

}  // namespace traceevt::tool
