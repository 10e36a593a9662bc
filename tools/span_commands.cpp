// The commands that read spans.
#include <fmt/format.h>

#include "output_files.hpp"
#include "session.hpp"

namespace traceevt::tool {
namespace {

/// What `latency` and `timeline` share.
struct SpanArguments {
    std::vector<Option> options(const std::string& kind_help) {
        return {
            {"--of", "KIND", fmt::format("{}: {}", kind_help, fmt::join(kSpanKinds, ", ")),
             [this](const std::string& text) { kind = span_kind_named(text); }},
            list_option("--between", "START END",
                        "The time between these two events, in place of a kind. Each may have a condition, as in -F",
                        query.between),
            list_option("--key", "FIELD[=FIELD]", "What the two have in common: fields, or CPU; by default common_pid",
                        query.keys),
            text_option("--over", "LENGTH", "Only spans that are longer, such as 1ms", over)};
    }

    [[nodiscard]] bool is_given() const { return kind || !query.between.empty() || !query.keys.empty(); }

    [[nodiscard]] SpanQuery for_trace(const Trace& trace, const Selection& selection) const {
        if (kind && *kind != SpanKind::Between && !query.between.empty())
            throw Error("--of and --between both say what to measure; give one");
        SpanQuery own = query;
        own.kind = kind.value_or(own.kind);
        if (over) own.over = parse_duration(*over, duration_unit(own.kind, trace.unit(selection.instance)));
        return own;
    }

    std::optional<SpanKind> kind;
    SpanQuery query;
    std::optional<std::string> over;
};

struct LatencyArguments {
    SpanArguments spans;
    LatencyOptions options;
    std::optional<std::string> baseline;
    bool lists = false;
};

struct TimelineArguments {
    SpanArguments spans;
    std::optional<std::string> output;
    bool force = false;
};

void run_latency(LatencyArguments& arguments, Session& session) {
    LatencyOptions& options = arguments.options;
    if (arguments.lists && arguments.baseline) throw Error("--list shows the spans of one trace, without --baseline");
    if (arguments.lists && options.top)
        throw Error("--list shows all spans, without --top; --over keeps the long ones");
    const Trace& trace = session.open();
    const Selection selection = session.selection(trace);
    options.spans = arguments.spans.for_trace(trace, selection);
    options.report_arguments = session.reopening_arguments();
    if (arguments.lists)
        return list_spans(trace, selection, options, session.json ? ListFormat::JsonLines : ListFormat::Text,
                          session.console.sink());
    if (!arguments.baseline) return session.show(latency(trace, selection, options));
    const Trace& baseline = session.open_baseline(*arguments.baseline);
    session.show(latency_change(baseline, session.selection(baseline), trace, selection, options));
}

void run_timeline(const TimelineArguments& arguments, Session& session) {
    const bool has_file = arguments.output && *arguments.output != "-";
    if (session.json && has_file) throw Error("--json goes to standard output, without -o");
    if (!session.json && !arguments.output && session.console.output_is_terminal())
        throw Error("a picture needs a file; give -o FILE.svg");
    if (arguments.spans.over && !arguments.spans.is_given())
        throw Error("--over picks among the spans of --of or --between; give one");
    const Trace& trace = session.open();
    const Selection selection = session.selection(trace);
    TimelineOptions options;
    if (arguments.spans.is_given()) options.spans = arguments.spans.for_trace(trace, selection);
    const Timeline result = timeline(trace, selection, options);
    if (!has_file) return session.print_result(session.json ? to_json(result) : to_svg(result));
    save_svg(result, trace, output_file(*arguments.output, arguments.force));
}

/// These account for all time, so they take no filter.
std::vector<Option> overview_options(Session& session, const std::string& pid_help) {
    std::vector<Option> options = session.usual_options();
    for (Option& option : options) {
        if (option.names == "-F,--filter" || option.names == "-v" || option.names == "-I" || option.names == "-S")
            option.help.clear();
        if (option.names == "--pid") option.help = pid_help;
    }
    return options;
}

}  // namespace

Command latency_command(Session& session) {
    const auto arguments = std::make_shared<LatencyArguments>();
    Command command{
        "latency", "Measure wake-ups, system calls, interrupts and other spans, and say why the worst took so long",
        "traceevt latency trace.dat\n"
        "traceevt latency trace.dat --of syscall --by comm,syscall\n"
        "traceevt latency trace.dat --of syscall --list --over 1ms\n"
        "traceevt latency after.dat --of irq --baseline before.dat\n"
        "traceevt latency trace.dat --between hrtimer_expire_entry hrtimer_expire_exit --key hrtimer --by function",
        arguments->spans.options("What to measure, by default wakeup"),
        [arguments, &session] { run_latency(*arguments, session); }};
    command.add(
        {list_option("--by", "FIELD,...",
                     "A row for each value of these: task, comm, pid, cpu, name, error, or a field of either event",
                     arguments->options.by),
         flag("--list", "A line for each span, in place of figures", arguments->lists),
         text_option("--baseline", "OTHER", "Show this earlier trace beside it", arguments->baseline),
         {"--top", "N", "How many worst cases (10) and rows (30) to show",
          [arguments](const std::string& text) {
              arguments->options.top = number_in<std::size_t>(text, 0, kMostRows);
          }},
         session.json_option()});
    command.add(session.usual_options());
    return command;
}

Command tasks_command(Session& session) {
    const auto options = std::make_shared<TaskTimesOptions>();
    Command command{
        "tasks",
        "Show where the time of each task and CPU went",
        "traceevt tasks trace.dat\ntraceevt tasks trace.dat --comm cyclictest --from +2s --for 100ms --json",
        {number_option<std::size_t>("--top", "How many tasks to show; by default all", options->top, 0, kMostRows),
         session.json_option()},
        [options, &session] {
            const Trace& trace = session.open();
            session.show(task_times(trace, session.selection(trace), *options));
        }};
    command.add(overview_options(session, "Only these tasks"));
    return command;
}

Command timeline_command(Session& session) {
    const auto arguments = std::make_shared<TimelineArguments>();
    Command command{"timeline",
                    "Draw a window as an SVG picture, with a lane for each CPU",
                    "traceevt timeline trace.dat -o all.svg\n"
                    "traceevt timeline trace.dat --from 21.417 --for 2ms --pid 17 -o wait.svg\n"
                    "traceevt timeline trace.dat --comm sshd --of syscall -o calls.svg",
                    {text_option("-o,--output", "FILE.svg", "A file in place of standard output", arguments->output),
                     flag("--force", "Replace a file that exists", arguments->force), session.json_option()},
                    [arguments, &session] { run_timeline(*arguments, session); }};
    command.add(arguments->spans.options("Also draw these spans, under their tasks"));
    command.add(overview_options(session, "Give each of these tasks a lane"));
    return command;
}

}  // namespace traceevt::tool
