// The commands that count events.
#include "session.hpp"

namespace traceevt::tool {
namespace {

void run_stats(StatsOptions options, Session& session) {
    if (options.folded && (session.json || !options.by.empty() || !options.histogram.empty()))
        throw Error("--folded is an output of its own, without --json, --by or --histogram");
    const Trace& trace = session.open();
    if (!session.json) {
        options.fit_to = session.console.terminal();
        if (options.top == SIZE_MAX) options.top = 20;
    }
    const Stats result = stats(trace, session.selection(trace), options);
    if (options.folded) return session.print_result(to_folded(result));
    session.show(result);
}

}  // namespace

Command stats_command(Session& session) {
    const auto options = std::make_shared<StatsOptions>();
    Command command{
        "stats",
        "Count events by type, task, CPU and time; time functions",
        "traceevt stats trace.dat\ntraceevt stats trace.dat -F sched_switch --by next_comm\ntraceevt stats trace.dat "
        "-F kmalloc --histogram bytes_req\ntraceevt stats --folded "
        "graph.dat | flamegraph.pl > graph.svg",
        {{"--by", "FIELD,...", "Count by the values of these fields; also event, cpu, task, pid and comm",
          [options](const std::string& list) { options->by += (options->by.empty() ? "" : ",") + list; }},
         text_option("--histogram", "FIELD", "Show the distribution of a number field", options->histogram),
         flag("--folded", "Write stacks for flame graphs, from function graph records, stack events or call chains",
              options->folded),
         number_option<std::size_t>("--top", "How many rows each table shows (20)", options->top, 0, kMostRows),
         session.json_option()},
        [options, &session] { run_stats(*options, session); }};
    command.add(session.usual_options());
    return command;
}

Command counters_command(Session& session) {
    const auto interval = std::make_shared<std::uint64_t>(0);
    const auto set_interval = [interval](const std::string& text) {
        *interval = trimmed(text).starts_with('-') ? 0 : parse_duration(text);
        if (*interval == 0) throw Error("an interval is longer than 0");
    };
    Command command{"counters",
                    "Show perf's counters with their times enabled and running",
                    "traceevt counters perf.data\ntraceevt counters perf.data --json --interval 100ms",
                    {{"--interval", "TIME", "The length of the intervals that samples are put into", set_interval},
                     session.json_option()},
                    [interval, &session] {
                        session.default_path = "perf.data";
                        const Trace& trace = session.open();
                        session.show(counters(trace, session.selection(trace), {*interval}));
                    }};
    // Counters are not events, so of the selection only the window and the CPUs apply.
    std::vector<Option> selection = session.selection_options();
    std::erase_if(selection, [](const Option& option) {
        return option.names != "--from" && option.names != "--to" && option.names != "--for" && option.names != "--cpu";
    });
    command.add(selection);
    command.add(session.input_options());
    return command;
}

}  // namespace traceevt::tool
