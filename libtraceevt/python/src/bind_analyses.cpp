// Each analysis gives the command's JSON and its text.
#include <traceevt/traceevt.hpp>

#include "interrupts.hpp"

namespace traceevt::python {
namespace {

py::tuple json_and_text(const std::string& json, std::string_view text) {
    return py::make_tuple(json, to_str(text));
}

template <class Analyse>
py::tuple analysed(const Selection& selection, const Analyse& analyse) {
    const auto result = run_interruptibly(selection, analyse);
    return json_and_text(to_json(result), to_text(result));
}

py::tuple run_info(const Trace& trace, const Selection& selection) {
    return analysed(selection, [&](const Selection& chosen) { return info(trace, chosen); });
}

py::tuple run_check(const Trace& trace, const Selection& selection) {
    return analysed(selection, [&](const Selection& chosen) { return check(trace, chosen); });
}

py::tuple run_latency(const Trace& trace, const Selection& selection, SpanQuery spans, std::vector<std::string> by,
                      std::optional<std::size_t> top, const Trace* baseline, const Selection* of_baseline) {
    const LatencyOptions options{std::move(spans), std::move(by), top};
    if (baseline == nullptr)
        return analysed(selection, [&](const Selection& chosen) { return latency(trace, chosen, options); });
    return analysed(selection, [&](const Selection& chosen) {
        // The two differ only in their windows, which may be relative to each trace's ends.
        Selection before = chosen;
        before.from = of_baseline->from;
        before.to = of_baseline->to;
        return latency_change(*baseline, before, trace, chosen, options);
    });
}

py::tuple run_tasks(const Trace& trace, const Selection& selection, std::optional<std::size_t> top) {
    return analysed(selection,
                    [&](const Selection& chosen) { return task_times(trace, chosen, {top.value_or(SIZE_MAX)}); });
}

py::tuple run_counters(const Trace& trace, const Selection& selection, std::uint64_t interval) {
    return analysed(selection, [&](const Selection& chosen) { return counters(trace, chosen, {interval}); });
}

py::tuple run_formats(const Trace& trace, const Selection& selection, bool check) {
    return analysed(selection, [&](const Selection& chosen) { return formats(trace, chosen, {check}); });
}

py::tuple run_stats(const Trace& trace, const Selection& selection, std::string by, std::string histogram,
                    std::optional<std::size_t> top, bool folded) {
    // As in the command: with no limit the data has all rows, and the text as many as fit a screen.
    constexpr std::size_t kRowsShown = 20;
    const StatsOptions options{
        .by = std::move(by), .histogram = std::move(histogram), .folded = folded, .top = top.value_or(SIZE_MAX)};
    Stats result = run_interruptibly(selection, [&](const Selection& chosen) { return stats(trace, chosen, options); });
    const std::string json = to_json(result);
    result.top = top.value_or(kRowsShown);
    return json_and_text(json, folded ? to_folded(result) : to_text(result));
}

std::optional<py::tuple> run_explain(const Trace& trace, const Selection& selection, std::uint64_t time) {
    const std::optional<Explanation> result =
        run_interruptibly(selection, [&](const Selection& chosen) { return trace.explain(time, chosen); });
    if (!result) return std::nullopt;
    return json_and_text(to_json(*result), to_text(*result));
}

}  // namespace

void bind_analyses(py::module_& module) {
    module.def("check", run_check);
    module.def("counters", run_counters);
    module.def("explain", run_explain);
    module.def("formats", run_formats);
    module.def("info", run_info);
    module.def("latency", run_latency);
    module.def("stats", run_stats);
    module.def("tasks", run_tasks);
    module.def("parse_duration", [](std::string_view text, bool in_ticks) {
        return parse_duration(text, in_ticks ? TimeUnit::Ticks : TimeUnit::Nanoseconds);
    });
}

}  // namespace traceevt::python
