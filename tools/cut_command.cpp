#include "output/cut.hpp"
#include "session.hpp"

namespace traceevt::tool {
namespace {

struct CutArguments {
    CutOptions options;
    std::string version = "7";
    std::string compression;
};

CutOptions settled_cut_options(const CutArguments& arguments, Session& session) {
    CutOptions options = arguments.options;
    if (options.path.empty()) throw Error("where to? Name the new file with -o");
    if (options.path == "-") {
        if (session.console.output_is_terminal()) throw Error("a trace.dat is not for a terminal; name a file with -o");
        options.path = "/dev/stdout";
    }
    for (const std::string& input : session.paths()) {
        std::error_code missing;
        if (std::filesystem::equivalent(input == "-" ? "/dev/stdin" : input, options.path, missing)) {
            throw Error(options.path, std::nullopt, "this is the input, which even --force does not replace");
        }
    }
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
         flag("--force", "Replace the file if it exists", arguments->options.overwrite),
         flag("--slim", "Leave out the formats, symbols, strings and task names that no kept record needs",
              arguments->options.slim),
         choice_option("--file-version", "6|7", "The version of trace.dat; by default 7", arguments->version),
         choice_option("--compression", "none|zlib|zstd", "For version 7; by default zstd", arguments->compression)},
        [arguments, &session] {
            const CutOptions options = settled_cut_options(*arguments, session);
            session.open();
            const Plan plan = session.plan();
            session.unwind_on_signals();
            cut(plan, options, session.run_options(plan.stored_size() * (options.slim ? 2 : 1)));
        }};
    command.add(session.selection_options());
    command.add(session.input_options());
    return command;
}

}  // namespace traceevt::tool
