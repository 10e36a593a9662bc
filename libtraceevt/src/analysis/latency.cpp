#include <fmt/core.h>

#include <traceevt/latency.hpp>

#include "analysis/case_commands.hpp"
#include "analysis/distribution.hpp"
#include "analysis/key_rows.hpp"
#include "base/cached_map.hpp"
#include "spans/kinds.hpp"
#include "spans/span_keys.hpp"

namespace traceevt {
namespace {

constexpr std::size_t kUsualCases = 10;
constexpr std::size_t kUsualRows = 30;

std::vector<std::string> keys_asked_for(const LatencyOptions& options) {
    const std::vector<std::string> names = key_names(options.by);
    return names.empty() ? key_names({std::string{facts_of(kind_asked_for(options.spans)).default_keys}}) : names;
}

/// What rows are ranked by.
std::uint64_t cost_of(const Durations& durations, SpanKind kind) {
    return facts_of(kind).is_a_delay ? durations.most : durations.total;
}

/// Sums up the spans that are picked.
class LatencyTally final : SpanReader {
public:
    LatencyTally(const Job& job, const LatencyOptions& options)
        : kind_(kind_asked_for(options.spans)),
          top_(options.top.value_or(kUsualCases)),
          result_{.kind = kind_, .by = keys_asked_for(options), .rows_shown = options.top.value_or(kUsualRows)},
          pass_(job, job.plan(),
                {.payloads = SpanText::needs_payloads(kind_) || SpanKeys::need_payloads(result_.by, kind_),
                 .causes = top_ != 0},
                *this),
          finder_(&pass_.find(options.spans)),
          text_(pass_),
          keys_(pass_, *finder_, kind_, result_.by, text_) {}

    Latencies run() {
        pass_.run();
        result_.end_event = finder_->ends[0]->name();
        result_.start_event = finder_->starts.empty() ? result_.end_event : finder_->starts[0]->name();
        result_.unit = pass_.unit();
        result_.all = distribution_.durations();
        result_.percentiles = {distribution_.percentile(500), distribution_.percentile(990),
                               distribution_.percentile(999)};
        result_.histogram = distribution_.histogram();
        result_.set_aside = pass_.set_aside();
        for (const auto& [key, durations] : groups_.sums()) result_.groups.push_back({key, durations});
        std::ranges::stable_sort(result_.groups, {},
                                 [&](const auto& group) { return ~cost_of(group.durations, kind_); });
        for (auto& [pid, task] : tasks_) result_.tasks.push_back(std::move(task));
        std::ranges::sort(result_.tasks, {},
                          [](const auto& task) { return std::pair{~task.durations.most, task.pid}; });
        result_.tasks.resize(std::min(top_, result_.tasks.size()));
        for (auto& [duration, worst] : worst_) result_.worst.push_back(std::move(worst));
        return std::move(result_);
    }

private:
    void see_span(const FoundSpan& span) override {
        distribution_.add(span.duration);
        groups_.of(keys_.number_of(span), [&] { return keys_.texts_of(span); }).add(span.duration);
        Latencies::Task& task = tasks_[static_cast<std::uint32_t>(span.pid)];
        if (task.durations.count == 0 || span.duration > task.durations.most) {
            task.pid = span.pid;
            task.name = unless_empty(pass_.task_name(span));
            // Each CPU has an idle task with a name of its own, and this row has them all.
            if (span.pid == 0) task.name = "<idle>";
        }
        task.durations.add(span.duration);
        if (worst_.size() < top_ || span.duration > least_worst_) add_case(span);
    }

    void add_case(const FoundSpan& span) {
        if (top_ == 0) return;
        if (worst_.size() == top_) worst_.erase(std::prev(worst_.end()));
        TextBuffer text;
        text_.write(text, span);
        Latencies::Case worst{span.start,
                              span.end,
                              span.duration,
                              pass_.lane_of(span).cpu,
                              span.pid,
                              unless_empty(pass_.task_name(span)),
                              std::string{text.view()}};
        finder_->explain(worst);
        if (worst.causes && worst.causes->waker) {
            WaitCauses::Waker& waker = *worst.causes->waker;
            if (!waker.name) waker.name = unless_empty(pass_.task_name(waker.pid, span.number));
        }
        worst_.emplace(span.duration, std::move(worst));
        least_worst_ = worst_.rbegin()->first;
        if (worst_.size() == top_) finder_->set_shortest_case(least_worst_);
    }

    SpanKind kind_;
    std::size_t top_;
    Latencies result_;
    SpanPass pass_;
    SpanFinder* finder_;
    SpanText text_;
    SpanKeys keys_;
    Distribution distribution_;
    KeyRows<Durations> groups_;
    CachedMap<Latencies::Task> tasks_;
    std::multimap<std::uint64_t, Latencies::Case, std::greater<>> worst_;
    std::uint64_t least_worst_ = UINT64_MAX;
};

}  // namespace

Latencies latency(const Trace& trace, const Selection& selection, const LatencyOptions& options) {
    Job job{trace, selection};
    Latencies result = LatencyTally{job, options}.run();
    add_commands(result, options.spans,
                 options.report_arguments.empty() ? arguments_to_open(trace, selection) : options.report_arguments);
    if (const auto ends = result.all.count == 0 ? trace.time_span() : std::nullopt;
        ends && (selection.from > ends->second || selection.to < ends->first)) {
        job.notice(fmt::format("the window lies outside {}, which runs from {} to {}", trace.name(),
                               time_text(ends->first, result.unit), time_text(ends->second, result.unit)));
    }
    job.finish();
    return result;
}

LatencyChange latency_change(const Trace& baseline, const Selection& of_baseline, const Trace& trace,
                             const Selection& selection, const LatencyOptions& options) {
    LatencyOptions own = options;
    own.by = keys_asked_for(options);
    for (std::string& key : own.by) {
        if (lower_case(key) == "task") key = "comm";
    }
    LatencyOptions for_baseline = own;
    for_baseline.report_arguments.clear();
    LatencyChange change{latency(baseline, of_baseline, for_baseline), latency(trace, selection, own)};
    const SpanKind kind = change.after.kind;
    if (duration_unit(kind, change.before.unit) != duration_unit(kind, change.after.unit)) {
        throw Error(fmt::format("one of {} and {} counts ticks and the other nanoseconds, so they cannot be compared",
                                baseline.name(), trace.name()));
    }

    std::map<std::vector<std::string>, std::pair<Durations, Durations>> both;
    for (const Latencies::Group& group : change.before.groups) both[group.key].first = group.durations;
    for (const Latencies::Group& group : change.after.groups) both[group.key].second = group.durations;
    for (const auto& [key, sides] : both) change.groups.push_back({key, sides.first, sides.second});
    std::ranges::stable_sort(change.groups, {}, [&](const LatencyChange::Group& group) {
        const std::uint64_t before = cost_of(group.before, kind);
        const std::uint64_t after = cost_of(group.after, kind);
        return ~(std::max(before, after) - std::min(before, after));
    });
    return change;
}

}  // namespace traceevt
