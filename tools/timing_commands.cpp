// The commands that show how times come about.
#include "analysis/explain.hpp"
#include "analysis/json.hpp"
#include "report/subbuffer_dump.hpp"
#include "session.hpp"
#include "stream/survey.hpp"

namespace traceevt::tool {

Command subbuf_command(Session& session) {
    Command command{"subbuf",
                    "Dump each sub-buffer and every raw record in it",
                    "traceevt subbuf trace.dat --cpu 1\n"
                    "traceevt subbuf trace.dat --json --from 2084.2 --to 2084.3\n"
                    "traceevt subbuf --page-size 64K --long-size 8 --big-endian cpu0.raw",
                    {session.json_option()},
                    [&session] {
                        session.open({.live = true, .bare_pages = true});
                        const Plan plan = session.plan();
                        dump_subbuffers(plan, session.json, session.sink(), session.run_options(plan.stored_size()));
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
            const Capture& capture = session.open();
            const auto explanation =
                explain_nearest(session.plan(), session.time(*at), session.run_options(0).on_damage);
            if (!explanation)
                throw Error(capture.name, std::nullopt, "there is no record to explain in this selection");
            session.print(session.json ? json_text(*explanation) : explanation_text(*explanation, capture));
        }};
    command.add(session.usual_options());
    return command;
}

}  // namespace traceevt::tool
