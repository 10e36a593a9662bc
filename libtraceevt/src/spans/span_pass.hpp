#pragma once

#include "spans/blind_spots.hpp"
#include "spans/finder.hpp"
#include "stream/job.hpp"

namespace traceevt {

/// Runs finders over all events of one file's window. It picks among their spans, and sets aside those that cross a
/// gap.
class SpanPass {
public:
    /// `selection` is the job's plan, or one with another window. Both must outlive it, and so must the reader.
    SpanPass(const Job& job, const Plan& selection, SpanNeeds needs, SpanReader& reader);
    SpanPass(const SpanPass&) = delete;
    SpanPass& operator=(const SpanPass&) = delete;

    /// Throws Error, with what to record, if the trace lacks the events.
    SpanFinder& find(const SpanQuery& query);
    /// For an overview: the scheduler's states and both kinds of interrupt, whether the trace has them or not.
    void find_cpu_time(bool with_waits);
    void find_markers();
    /// After `find_cpu_time`. Throws Error, with what to record, if the trace has no switches.
    void require_switches() const { require_events(*finders_[0], SpanKind::State); }
    /// The instance whose switches count. Null without `find_cpu_time`, or if there is none.
    [[nodiscard]] const Instance* scheduler_source() const { return scheduler_source_; }

    /// Reads all, and then calls `finish`.
    void run(std::optional<std::uint64_t> end = std::nullopt);
    /// For a caller that runs the stream itself: once all finders are there, it gives what to read, and how.
    const Plan& settle();
    [[nodiscard]] TaskNaming& task_names() { return *task_names_; }
    void see(const RecordBatch& batch, const Merger& merger);
    /// What goes on at `end` is unfinished. By default that is the last record.
    void finish(std::optional<std::uint64_t> end = std::nullopt);

    /// It has all CPUs, and its lanes are those of the spans.
    [[nodiscard]] const Plan& plan() const { return plan_; }
    [[nodiscard]] const Lane& lane_of(const FoundSpan& span) const { return plan_.lanes[span.last.lane]; }
    /// That of the instance which feeds the first finder.
    [[nodiscard]] TimeUnit unit() const;
    [[nodiscard]] const SpansSetAside& set_aside() const { return set_aside_; }
    [[nodiscard]] const SpanPicker& picker() const { return picker_; }
    [[nodiscard]] Environments& environments() { return environments_; }

    /// Both are for any thread, and are empty if the name is not known.
    [[nodiscard]] std::string_view task_name(const FoundSpan& span) const {
        return span.comm.is_empty() ? task_name(span.pid, span.number) : span.comm.view();
    }
    [[nodiscard]] std::string_view task_name(std::int32_t pid, std::uint64_t number) const {
        return task_names_->book().name(pid, number).value_or("");
    }

private:
    struct Route {
        SpanFinder* finder;
        /// Null if any will do.
        const Instance* source;
    };
    struct LaneTimes {
        std::uint64_t last = 0;
        std::uint64_t lost_until = 0;
    };

    std::unique_ptr<SpanFinder> make_finder(SpanKind kind, const SpanQuery& query);
    void require_events(const SpanFinder& finder, SpanKind kind) const;
    void see_loss(const Record& record);
    void deliver(FoundSpan& span);
    BlindSpots::Doubt doubt_about(const FoundSpan& span);

    const Job* job_;
    Plan plan_;
    SpanPicker picker_;
    Environments environments_;
    SpanNames names_;
    FinderSetup setup_;
    std::vector<std::unique_ptr<SpanFinder>> finders_;
    SpanFinder* watcher_ = nullptr;
    const Instance* scheduler_source_ = nullptr;
    /// By id.
    std::vector<std::vector<Route>> routes_;
    std::optional<TaskNaming> task_names_;
    std::optional<BlindSpots> blind_spots_;
    std::vector<LaneTimes> lanes_;
    /// The kind that was asked for, and the duration that its spans must exceed.
    std::optional<std::pair<SpanKind, std::uint64_t>> over_;
    bool picks_all_;
    std::uint64_t number_ = 0;
    SpansSetAside set_aside_;
};

}  // namespace traceevt
