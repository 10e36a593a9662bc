// The commands that show how times come about.
#include "session.hpp"

namespace traceevt::tool {

Command subbuf_command(Session& session) {
    Command command{"subbuf",
                    "Dump each sub-buffer and every raw record in it",
                    "traceevt subbuf trace.dat --cpu 1\n"
                    "traceevt subbuf trace.dat --json --from 2084.2 --to 2084.3\n"
                    "traceevt subbuf --page-size 64K --long-size 8 --big-endian cpu0.raw",
                    {session.json_option()},
                    [&session] {
                        session.open_options.live = true;
                        session.open_options.needs_no_formats = true;
                        const Trace& trace = session.open();
                        dump_subbuffers(trace, session.selection(trace),
                                        session.json ? DumpFormat::JsonLines : DumpFormat::Text,
                                        [&session](std::string_view text) { session.print(text); });
                    }};
    command.add(session.usual_options());
    return command;
}

Command explain_command(Session& session) {
    const auto at = std::make_shared<std::string>();
    Command command{
        "explain",
        "Show the sum that gives a record its time",
        "traceevt explain trace.dat --at 2084.021443 --cpu 2\n"
        "traceevt explain trace.dat --at +150ms -F sched_switch",
        {text_option("--at", "TIME", "The record nearest this time (required)", *at), session.json_option()},
        [at, &session] {
            if (at->empty()) throw Error("which record? Give its time with --at");
            const Trace& trace = session.open();
            const Selection selection = session.selection(trace);
            const auto explanation = trace.explain(trace.parse_time(*at, selection.instance), selection);
            if (!explanation)
                throw Error(trace.name(), std::nullopt, "there is no record to explain in this selection");
            session.print(session.json ? to_json(*explanation) : to_text(*explanation));
        }};
    command.add(session.usual_options());
    return command;
}

}  // namespace traceevt::tool
