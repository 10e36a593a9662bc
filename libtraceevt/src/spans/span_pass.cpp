#include "spans/span_pass.hpp"

#include <fmt/core.h>

#include "base/strings.hpp"
#include "spans/interrupts.hpp"
#include "spans/kinds.hpp"

namespace traceevt {
namespace {

Needs needs_of_spans() {
    return {.task_names = true, .gaps = true};
}

}  // namespace

SpanPass::SpanPass(const Job& job, const Plan& selection, SpanNeeds needs, SpanReader& reader)
    : job_(&job),
      plan_(selection.only({}, needs_of_spans())),
      picker_(selection, 0),
      environments_(plan_, Dialect::Kernel),
      setup_{&plan_,
             &selection,
             &picker_,
             &environments_,
             &names_,
             needs,
             &reader,
             [this](FoundSpan& span) { deliver(span); },
             [&job](const std::string& message) { job.notice(message); }},
      lanes_(plan_.lanes.size()),
      picks_all_(needs.overview || (selection.keeps_all() && selection.cpus.empty())) {}

std::unique_ptr<SpanFinder> SpanPass::make_finder(SpanKind kind, const SpanQuery& query) {
    switch (kind) {
        case SpanKind::Wakeup: return make_scheduler_finder(setup_, true, false);
        case SpanKind::State: return make_scheduler_finder(setup_, false, true);
        case SpanKind::Syscall: return make_syscall_finder(setup_);
        case SpanKind::Irq: return std::make_unique<InterruptFinder>(setup_, true, false);
        case SpanKind::SoftIrq: return std::make_unique<InterruptFinder>(setup_, false, true);
        case SpanKind::Block: return make_block_finder(setup_);
        case SpanKind::Workqueue: return make_work_finder(setup_);
        case SpanKind::Function: return make_call_finder(setup_);
        case SpanKind::Marker: return make_marker_finder(setup_);
        case SpanKind::Timerlat: return make_timerlat_finder(setup_);
        case SpanKind::Osnoise: return make_osnoise_finder(setup_);
        case SpanKind::Between: break;
    }
    return make_pair_finder(setup_, query);
}

void SpanPass::require_events(const SpanFinder& finder, SpanKind kind) const {
    const KindFacts& facts = facts_of(kind);
    SpanFinder::Types ends = finder.ends;
    ends.resize(std::min(ends.size(), finder.required_ends));
    const bool has_ends = has_records(plan_, ends);
    if (has_ends && (finder.needs_only_ends || has_records(plan_, finder.starts))) return;
    throw Error(plan_.captures[0]->name, std::nullopt,
                fmt::format("this trace has no {}. Record {} with\n  trace-cmd record {}",
                            has_ends ? facts.start_events : facts.end_events, lower_case(facts.title), facts.recording),
                Error::Kind::Request);
}

SpanFinder& SpanPass::find(const SpanQuery& query) {
    const SpanKind kind = kind_asked_for(query);
    if (kind != SpanKind::Function) plan_.captures[0]->require_times("every kind of span but `function`");
    SpanFinder& finder = *finders_.emplace_back(make_finder(kind, query));
    if (kind != SpanKind::Between) require_events(finder, kind);
    if (query.over) over_ = {kind, *query.over};
    // The scheduler's events are the same in each instance. Others can have filters of their own.
    if (finder.sources && finder.ends[0]->system() != "sched") {
        for (const Instance* other : finder.sources->passed_over()) {
            job_->notice(
                fmt::format("the instance '{}' has such events too, and is left out so that none counts twice; "
                            "--instance picks it",
                            printable(other->name)));
        }
    }
    return finder;
}

void SpanPass::find_cpu_time(bool with_waits) {
    const SpanFinder& scheduler = *finders_.emplace_back(make_scheduler_finder(setup_, with_waits, true));
    if (!scheduler.ends.empty()) scheduler_source_ = scheduler.sources->of(scheduler.ends[0]);
    finders_.push_back(std::make_unique<InterruptFinder>(setup_, true, true));
}

void SpanPass::find_markers() {
    finders_.push_back(make_marker_finder(setup_));
}

TimeUnit SpanPass::unit() const {
    const SpanFinder& finder = *finders_[0];
    const Instance* source = finder.sources && !finder.ends.empty() ? finder.sources->of(finder.ends[0]) : nullptr;
    return source == nullptr ? plan_.unit() : plan_.captures[0]->unit(*source);
}

const Plan& SpanPass::settle() {
    std::vector<const EventType*> types;
    std::set<const Instance*> instances;
    for (const std::unique_ptr<SpanFinder>& finder : finders_) {
        if (finder->sees_all) watcher_ = finder.get();
        for (const SpanFinder::Types* own : {&finder->starts, &finder->ends, &finder->others}) {
            for (const EventType* type : *own) {
                const Instance* source = finder->sources ? finder->sources->of(type) : nullptr;
                routes_.resize(std::max<std::size_t>(routes_.size(), type->id() + 1U));
                if (std::ranges::count(routes_[type->id()], finder.get(), &Route::finder) != 0) continue;
                routes_[type->id()].push_back({finder.get(), source});
                types.push_back(type);
                for (const Plan::Group& group : plan_.groups) {
                    // In an overview only the scheduler's spans move between CPUs.
                    const bool counts = !setup_.needs.overview || finder == finders_[0];
                    if (counts && (source == nullptr || source == group.instance)) instances.insert(group.instance);
                }
            }
        }
    }
    plan_ = watcher_ != nullptr ? plan_.unfiltered(needs_of_spans()) : plan_.only(types, needs_of_spans());
    task_names_.emplace(plan_);
    blind_spots_.emplace(plan_, instances);
    return plan_;
}

void SpanPass::run(std::optional<std::uint64_t> end) {
    settle();
    const auto annotate = [this](const RecordBatch& batch, const Merger& merger) { see(batch, merger); };
    run_pipeline(plan_, {.names = &*task_names_, .annotate = annotate}, job_->run());
    finish(end);
}

void SpanPass::see(const RecordBatch& batch, const Merger& merger) {
    blind_spots_->look_at(batch, merger);
    number_ = batch.first;
    for (const Record& record : batch.records) {
        prefetch_ahead(batch.records, record);
        ++number_;
        if (record.has(Record::Loss)) [[unlikely]] {
            see_loss(record);
            continue;
        }
        lanes_[record.lane].last = record.time;
        // The record that tells where a gap starts can lie after the window.
        if (record.time > plan_.to) continue;
        const Lane& lane = plan_.lanes[record.lane];
        if (watcher_ != nullptr) watcher_->see_any(record, lane);
        if (record.type >= routes_.size()) continue;
        for (const Route& route : routes_[record.type]) {
            if (route.source == nullptr || route.source == lane.instance) route.finder->see(record, lane);
        }
    }
}

void SpanPass::see_loss(const Record& record) {
    const Lane& lane = plan_.lanes[record.lane];
    const std::uint64_t since = lanes_[record.lane].last;
    if (since > plan_.to) return;
    for (std::size_t i = lane.cpu ? record.lane : 0; i < (lane.cpu ? record.lane + 1U : lanes_.size()); ++i)
        lanes_[i].lost_until = std::max(lanes_[i].lost_until, record.time);
    for (const std::unique_ptr<SpanFinder>& finder : finders_) finder->see_loss(lane);
    setup_.reader->see_gap(lane, std::min(since, record.time), record.time);
    lanes_[record.lane].last = record.time;
}

void SpanPass::finish(std::optional<std::uint64_t> end) {
    std::uint64_t last = 0;
    for (const LaneTimes& lane : lanes_) last = std::max(last, lane.last);
    for (const std::unique_ptr<SpanFinder>& finder : finders_) finder->finish(end.value_or(std::min(last, plan_.to)));
}

BlindSpots::Doubt SpanPass::doubt_about(const FoundSpan& span) {
    if (span.reach == FoundSpan::Reach::AnyCpu) return blind_spots_->doubt_about(span.start, span.end);
    const std::uint64_t lost_until = std::max(lanes_[span.first.lane].lost_until, lanes_[span.last.lane].lost_until);
    const bool crosses = span.reach == FoundSpan::Reach::OwnCpus && lost_until > span.start;
    return crosses ? BlindSpots::Doubt::AcrossLoss : BlindSpots::Doubt::None;
}

void SpanPass::deliver(FoundSpan& span) {
    using enum FoundSpan::Outcome;
    span.number = number_;
    if (!picks_all_) {
        const std::string_view name = picker_.goes_by_name() ? task_name(span) : "";
        if (!picker_.picks(span.match, span.pid, name, span.expected_cpu ? span.expected_cpu : lane_of(span).cpu))
            return;
    }
    if (span.end < span.start || (span.outcome == Unfinished && !setup_.needs.overview)) span.outcome = Unpaired;
    if (span.outcome == Unpaired) {
        ++set_aside_.unpaired;
    } else if (const BlindSpots::Doubt doubt = doubt_about(span); doubt != BlindSpots::Doubt::None) {
        ++(doubt == BlindSpots::Doubt::AcrossLoss ? set_aside_.across_losses : set_aside_.before_all_cpus);
        span.outcome = SetAside;
    }
    if (over_ && span.kind == over_->first && span.duration <= over_->second) return;
    if (span.outcome == Whole || setup_.needs.overview) setup_.reader->see_span(span);
}

}  // namespace traceevt
