// The commands that turn events into figures.
#include "session.hpp"

namespace traceevt::tool {
namespace {

constexpr std::size_t kMostRows = 1'000'000'000;

void run_latency(LatencyOptions& options, Session& session) {
    const Trace& trace = session.open();
    options.report_arguments = session.reopening_arguments();
    session.show(latency(trace, session.selection(trace), options));
}

void run_stats(StatsOptions options, Session& session) {
    if (options.folded && (session.json || !options.by.empty()))
        throw Error("--folded is an output of its own, without --json or --by");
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

Command latency_command(Session& session) {
    const auto options = std::make_shared<LatencyOptions>();
    Command command{
        "latency",
        "Measure wake-up latency, or the time between any two events",
        "traceevt latency trace.dat\n"
        "traceevt latency trace.dat --between irq_handler_entry irq_handler_exit --key irq\n"
        "traceevt latency trace.dat --between block_rq_issue block_rq_complete --key dev,sector",
        {list_option("--between", "START END",
                     "Pair these two events, in place of wake-up and switch-in. Each may have a condition, as in -F",
                     options->between),
         list_option("--key", "FIELD[=FIELD]", "What a pair has in common: fields, or CPU; by default common_pid",
                     options->keys),
         number_option<std::size_t>("--top", "How many tasks and worst cases to show (10)", options->top, 0, kMostRows),
         session.json_option()},
        [options, &session] { run_latency(*options, session); }};
    command.add(session.usual_options());
    return command;
}

Command stats_command(Session& session) {
    const auto options = std::make_shared<StatsOptions>();
    Command command{
        "stats",
        "Count events by type, task, CPU and time; time functions",
        "traceevt stats trace.dat\ntraceevt stats trace.dat -F sched_switch --by next_comm\ntraceevt stats --folded "
        "graph.dat | flamegraph.pl > graph.svg",
        {text_option("--by", "FIELD", "Count by this field's value", options->by),
         flag("--folded", "Write stacks for flame graphs, from function graph records or call chains", options->folded),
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
        return option.names != "--from" && option.names != "--to" && option.names != "--cpu";
    });
    command.add(selection);
    command.add(session.input_options());
    return command;
}

}  // namespace traceevt::tool
