// The commands that turn events into figures.
#include "analysis/json.hpp"
#include "session.hpp"

namespace traceevt::tool {
namespace {

constexpr std::size_t kMostRows = 1'000'000'000;

void run_latency(LatencyOptions& options, Session& session) {
    if (!options.between.empty() && options.between.size() != 2) throw Error("--between takes two events, once");
    if (options.between.empty() && !options.keys.empty())
        throw Error("--key says how the events of --between are paired; give both");
    session.open();
    options.report_arguments = session.reopening_arguments();
    const Plan plan = session.plan();
    const Latencies result = measure_latencies(plan, options, session.run_options(plan.stored_size()));
    session.print_result(session.json ? json_text(result) : latencies_text(result, session.console.terminal()));
}

void run_stats(StatsOptions options, Session& session) {
    if (options.folded && (session.json || !options.by.empty()))
        throw Error("--folded is an output of its own, without --json or --by");
    session.open();
    const Plan plan = session.plan();
    const Terminal terminal = session.console.terminal();
    if (!session.json) {
        options.slices = slices_for(plan, terminal);
        if (options.top == SIZE_MAX) options.top = 20;
    }
    const Stats stats = gather_stats(plan, options, session.run_options(plan.stored_size()));
    session.print_result(options.folded ? stats.folded
                         : session.json ? json_text(stats)
                                        : stats_text(stats, options.top, terminal));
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
        *interval = parse_time(text, TimeUnit::Nanoseconds).amount;
        if (*interval == 0 || trimmed(text).starts_with('-')) throw Error("an interval is longer than 0");
    };
    Command command{"counters",
                    "Show perf's counters with their times enabled and running",
                    "traceevt counters perf.data\ntraceevt counters perf.data --json --interval 100ms",
                    {{"--interval", "TIME", "The length of the intervals that samples are put into", set_interval},
                     session.json_option()},
                    [interval, &session] {
                        session.default_path = "perf.data";
                        session.open();
                        const Counters counters = sum_counters(session.plan(), *interval, session.run_options(0));
                        session.print_result(session.json ? json_text(counters)
                                                          : counters_text(counters, session.console.terminal()));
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
