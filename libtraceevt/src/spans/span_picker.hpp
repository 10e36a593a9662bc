#pragma once

#include "stream/sample.hpp"
#include "stream/selector.hpp"

namespace traceevt {

/// What the filters make of a span's own events.
struct FilterMatch {
    bool kept = false;
    bool dropped = false;

    void add(FilterMatch other) { *this = {kept || other.kept, dropped || other.dropped}; }
};

inline Candidate candidate_of(const Record& record, const Lane& lane) {
    return {record.payload(), &lane, pid_of(record, lane),
            lane.has_samples() ? sample_of(record, lane)->task_name() : std::string_view{}};
}

/// Applies a selection to spans, which are made from all events: tasks pick the one that a span is about, CPUs where it
/// ends, and filters keep or drop it by any of its own events. For one thread.
class SpanPicker {
public:
    /// `selection` must outlive it.
    SpanPicker(const Plan& selection, std::size_t file)
        : plan_(&selection),
          tasks_(selection.tasks[file].get()),
          selector_(selection, file),
          has_filters_(!selection.filters[file].keeps_all()) {}

    FilterMatch match(const Record& record, const Lane& lane) {
        if (!has_filters_) return {.kept = true};
        const Selector::TypeRule& rule = selector_.rule_for(record.type);
        const Candidate candidate = candidate_of(record, lane);
        return {selector_.is_matched(rule, candidate), selector_.is_dropped(rule, candidate)};
    }

    [[nodiscard]] bool goes_by_name() const { return tasks_->has_names(); }
    /// `name` is the one that the span is shown with.
    [[nodiscard]] bool picks(FilterMatch match, std::int32_t pid, std::string_view name,
                             std::optional<std::uint32_t> cpu) const {
        return match.kept && !match.dropped && plan_->wants_cpu(cpu) &&
               (tasks_->is_everyone() || tasks_->has(pid) || (!name.empty() && tasks_->asks_for(name)));
    }

private:
    const Plan* plan_;
    const ChosenTasks* tasks_;
    Selector selector_;
    bool has_filters_;
};

}  // namespace traceevt
