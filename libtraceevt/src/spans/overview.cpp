#include "spans/overview.hpp"

#include <fmt/core.h>

namespace traceevt {
namespace {

Plan from_the_start(Plan plan) {
    if (!plan.filters[0].keeps_all())
        throw Error("this accounts for all of a window's time, so it takes no filter; tasks and CPUs can be picked");
    plan.from = 0;
    return plan;
}

}  // namespace

Overview::Overview(const Job& job, SpanReader& reader, bool with_waits)
    : from_start_(from_the_start(job.plan())), pass_(job, from_start_, {.overview = true}, reader) {
    pass_.find_cpu_time(with_waits);
    Plan whole = from_start_.unfiltered();
    whole.to = UINT64_MAX;
    const std::vector<std::optional<TimeSpan>> spans = lane_spans(whole);
    std::optional<TimeSpan> all;
    // The scheduler's instance sets the clock, or else the first that has events.
    for (const bool only_scheduler : {true, false}) {
        for (std::size_t i = 0; i < spans.size(); ++i) {
            const Lane& lane = whole.lanes[i];
            const std::optional<TimeSpan>& own = spans[i];
            if (!own || (only_scheduler && lane.instance != pass_.scheduler_source())) continue;
            if (!all) boot_ = lane.boot;
            if (lane.boot != boot_) continue;
            extend(all, own->first);
            extend(all, own->last);
        }
    }
    const std::string& file = job.capture().name;
    if (!all) throw Error(file, std::nullopt, "this trace has no events", Error::Kind::Request);
    window_ = {std::max(all->first, job.plan().from), std::min(all->last, job.plan().to)};
    if (window_.first <= window_.last) return;
    throw Error(file, std::nullopt,
                fmt::format("the window lies outside the trace, which runs from {} to {}",
                            time_text(all->first, unit()), time_text(all->last, unit())),
                Error::Kind::Request);
}

}  // namespace traceevt
