// From spans to lanes of slices.
#include <fmt/core.h>

#include <ranges>

#include "base/cached_map.hpp"
#include "base/limits.hpp"
#include "picture/slice_row.hpp"
#include "spans/kinds.hpp"
#include "spans/overview.hpp"
#include "spans/span_text.hpp"

namespace traceevt {
namespace {

class TimelineBuilder final : SpanReader {
public:
    TimelineBuilder(const Job& job, const TimelineOptions& options)
        : job_(&job), chosen_(job.plan().tasks[0].get()), overview_(job, *this, true), grid_(overview_.window(), 1) {
        SpanPass& pass = overview_.pass();
        pass.find_markers();
        if (options.spans && !is_always_drawn(kind_asked_for(*options.spans))) pass.find(*options.spans);
        has_switches_ = has_records(pass.plan(), job.capture().catalog.find("sched", "sched_switch"));
        for (const Lane& lane : pass.plan().lanes) {
            const bool is_drawn = overview_.counts(lane) && job.plan().wants_cpu(lane.cpu);
            cpu_of_lane_.push_back(is_drawn ? cpu_lane(lane.cpu) : nullptr);
        }
    }

    Timeline run() {
        overview_.run();
        Timeline result{std::filesystem::path{job_->capture().name}.filename(), overview_.unit(), grid_.window};
        for (auto& [cpu, lane] : cpus_) {
            if (cpu && has_switches_) mark_unknown(lane, grid_.window.last, grid_.window.last);
            add_lane(result, lane, cpu.has_value());
        }
        for (auto& [key, task] : tasks_) {
            if (!task.lane) continue;
            if (task.is_chosen && has_switches_) mark_unknown(*task.lane, grid_.window.last, grid_.window.last);
            add_lane(result, *task.lane, false);
        }
        if (!has_seen_any_) refuse();
        result.lanes_left_out = cpus_left_out_.size() + tasks_left_out_;
        for (auto& [length, wakeup] : wakeups_ | std::views::reverse)
            result.arrows.push_back(
                {wakeup.start, wakeup.end, wakeup.from->index, wakeup.to->index, std::move(wakeup.text)});
        result.wakeups = wakeup_count_;
        return result;
    }

private:
    using Kind = Timeline::Kind;
    using Place = Timeline::Place;
    static constexpr std::size_t kArrows = 24;
    static constexpr std::size_t kLongestName = 200;

    struct LaneRows {
        Timeline::Lane heading;
        SliceRow unknown, asleep, main, interrupts, losses, messages;
        std::vector<SliceRow> markers;
        std::vector<SliceRow> spans;
        /// Up to here its time is accounted for.
        std::uint64_t known_until = 0;
        std::size_t index = 0;
    };
    struct Task {
        /// Null until it is needed.
        std::unique_ptr<LaneRows> lane;
        Comm name;
        bool is_chosen = false;
        bool was_seen = false;
        bool is_left_out = false;
        /// Its last calls never return.
        std::uint64_t exit = UINT64_MAX;
    };
    struct Wakeup {
        std::uint64_t start;
        std::uint64_t end;
        const LaneRows* from;
        const LaneRows* to;
        std::string text;
    };

    LaneRows* cpu_lane(std::optional<std::uint32_t> cpu) {
        if (!cpus_.contains(cpu) && cpus_.size() == limits::kCpuLanes) {
            cpus_left_out_.insert(cpu);
            return nullptr;
        }
        LaneRows& lane = cpus_[cpu];
        lane.heading = {"CPU " + cpu_text(cpu), cpu};
        return &lane;
    }

    /// The span's task, under its latest name.
    Task& task_of(const FoundSpan& span) {
        const std::optional<std::uint32_t> cpu = overview_.pass().lane_of(span).cpu;
        // Idle tasks, one for each CPU, come last.
        Task& task = tasks_[span.pid == 0 ? (std::uint64_t{1} << 32) + cpu.value_or(UINT32_MAX)
                                          : static_cast<std::uint32_t>(span.pid)];
        if (task.was_seen && (span.comm.is_empty() || span.comm == task.name)) return task;
        task.was_seen = true;
        task.name = Comm{overview_.pass().task_name(span)};
        // It goes by the name that its lane would show, so a shell's child drops out at its exec.
        task.is_chosen = !chosen_->is_everyone() && (chosen_->has(span.pid) || chosen_->asks_for(task.name.view()));
        if (task.lane && !task.is_chosen && !chosen_->is_everyone()) {
            task.lane.reset();
            --task_lanes_;
        }
        if (task.lane && span.pid != 0) task.lane->heading.name = task_text(span.pid, task.name.view());
        return task;
    }

    /// Null past the limit.
    LaneRows* lane_of(Task& task, const FoundSpan& span) {
        if (task.lane || task.is_left_out) return task.lane.get();
        task.is_left_out = task_lanes_ == limits::kTaskLanes;
        ++(task.is_left_out ? tasks_left_out_ : task_lanes_);
        if (task.is_left_out) return nullptr;
        task.lane = std::make_unique<LaneRows>();
        const std::optional<std::uint32_t> cpu = overview_.pass().lane_of(span).cpu;
        task.lane->heading = span.pid == 0 ? Timeline::Lane{"idle on CPU " + cpu_text(cpu), cpu, 0}
                                           : Timeline::Lane{task_text(span.pid, task.name.view()), {}, span.pid};
        return task.lane.get();
    }

    [[gnu::always_inline]] void add(SliceRow& row, std::uint64_t start, std::uint64_t end, Kind kind,
                                    std::string_view name) const {
        row.add(grid_, start, end, [&](Timeline::Slice& slice) {
            slice.kind = kind;
            slice.name = name.substr(0, kLongestName);
        });
    }

    /// All between the last stretch that is known and this one is not.
    void mark_unknown(LaneRows& lane, std::uint64_t start, std::uint64_t end) const {
        const std::uint64_t from = std::max(lane.known_until, grid_.window.first);
        if (start > from) add(lane.unknown, from, start, Kind::Unknown, "");
        lane.known_until = std::max(lane.known_until, end);
    }

    void see_span(const FoundSpan& span) override {
        if (span.state == TaskState::Exited && span.outcome != FoundSpan::Outcome::Whole)
            task_of(span).exit = span.start;
        if (!is_known(span) || !overview_.touches(span.start, span.end) ||
            !overview_.counts(overview_.pass().lane_of(span)))
            return;
        LaneRows* cpu = cpu_of_lane_[span.last.lane];
        has_seen_any_ = true;
        if (span.kind == SpanKind::State) {
            see_state(span, cpu);
        } else if (span.kind == SpanKind::Wakeup) {
            if (cpu != nullptr) see_wakeup(span, *cpu);
        } else if (span.kind == SpanKind::Irq || span.kind == SpanKind::SoftIrq) {
            if (cpu != nullptr)
                add(cpu->interrupts, span.start, span.end, span.kind == SpanKind::Irq ? Kind::HardIrq : Kind::SoftIrq,
                    span.name);
        } else {
            see_nested(span, cpu != nullptr);
        }
    }

    void see_state(const FoundSpan& span, LaneRows* cpu) {
        // By TaskState.
        static constexpr std::array kKinds{Kind::Unknown,   Kind::Running,  Kind::Waiting,
                                           Kind::Preempted, Kind::Sleeping, Kind::Blocked};
        if (span.state == TaskState::Running && cpu != nullptr) {
            mark_unknown(*cpu, span.start, span.end);
            if (span.pid != 0) {
                cpu->main.add(grid_, span.start, span.end, [&](Timeline::Slice& slice) {
                    slice.pid = span.pid;
                    slice.name = overview_.pass().task_name(span);
                });
            }
        }
        if (span.pid == 0 || chosen_->is_everyone()) return;
        Task& task = task_of(span);
        LaneRows* lane = task.is_chosen ? lane_of(task, span) : nullptr;
        if (lane == nullptr) return;
        mark_unknown(*lane, span.start, span.end);
        if (span.state == TaskState::Exited) return;
        add(span.state == TaskState::Sleeping ? lane->asleep : lane->main, span.start, span.end,
            kKinds.at(static_cast<std::size_t>(span.state)), span.name);
    }

    void see_wakeup(const FoundSpan& span, const LaneRows& cpu) {
        if (!chosen_->is_everyone() && !task_of(span).is_chosen) return;
        ++wakeup_count_;
        if (wakeups_.size() == kArrows) {
            if (span.duration <= wakeups_.begin()->first) return;
            wakeups_.erase(wakeups_.begin());
        }
        const SpanPass& pass = overview_.pass();
        const LaneRows* from = cpu_of_lane_[span.first.lane];
        wakeups_.emplace(
            span.duration,
            Wakeup{span.start, span.end, from != nullptr ? from : &cpu, &cpu,
                   fmt::format(
                       "{} wakes {}",
                       span.hides_waker ? "?" : task_text(span.first.pid, pass.task_name(span.first.pid, span.number)),
                       task_text(span.pid, pass.task_name(span)))});
    }

    /// With no task chosen, each that has such spans on a chosen CPU gets a lane for them.
    void see_nested(const FoundSpan& span, bool is_on_chosen_cpu) {
        Task& task = task_of(span);
        const bool is_marker = span.kind == SpanKind::Marker;
        const std::uint64_t end = task.exit >= span.start ? std::min(span.end, task.exit) : span.end;
        // Most tasks sleep through a short window, inside a call.
        const bool is_dull = !task.lane && !is_marker && span.start < grid_.window.first && end >= grid_.window.last;
        const bool is_drawn = chosen_->is_everyone() ? is_on_chosen_cpu && !is_dull : task.is_chosen;
        LaneRows* lane = is_drawn && end >= grid_.window.first ? lane_of(task, span) : nullptr;
        if (lane == nullptr) return;
        std::vector<SliceRow>& rows = is_marker ? lane->markers : lane->spans;
        std::size_t depth = span.depth;
        if (!is_marker && span.kind != SpanKind::Function) {
            // Such spans can overlap without nesting.
            while (depth < rows.size() && depth + 1 < limits::kNestedRows && rows[depth].end() > span.start) ++depth;
        }
        if (depth >= limits::kNestedRows) return;
        if (depth >= rows.size()) rows.resize(depth + 1);
        const bool has_name = span.kind != SpanKind::Between;
        add(rows[depth], span.start, end, is_marker ? Kind::Marker : Kind::Span,
            has_name ? span.name : job_->capture().catalog.find(span.first.type)->name());
    }

    void see_message(const SpanEvent& event, std::string_view text) override {
        LaneRows* cpu = cpu_of_lane_[event.lane];
        if (cpu == nullptr || !overview_.touches(event.time, event.time)) return;
        has_seen_any_ = true;
        add(cpu->messages, event.time, event.time, Kind::Message, text);
    }

    void see_gap(const Lane& lane, std::uint64_t from, std::uint64_t to) override {
        LaneRows* cpu = cpu_of_lane_[static_cast<std::size_t>(&lane - overview_.pass().plan().lanes.data())];
        if (cpu != nullptr && overview_.touches(from, to))
            add(cpu->losses, std::max(from, grid_.window.first), to, Kind::Lost, "");
    }

    static void add_lane(Timeline& timeline, LaneRows& rows, bool even_if_empty) {
        Timeline::Lane lane = std::move(rows.heading);
        const auto add_row = [&](Place place, SliceRow& row) {
            if (std::vector<Timeline::Slice> slices = row.take(); !slices.empty())
                lane.rows.push_back({place, std::move(slices)});
        };
        add_row(Place::Behind, rows.unknown);
        add_row(Place::Behind, rows.asleep);
        add_row(Place::Main, rows.main);
        add_row(Place::Interrupts, rows.interrupts);
        add_row(Place::Over, rows.losses);
        add_row(Place::Over, rows.messages);
        for (SliceRow& row : rows.markers) add_row(Place::Nested, row);
        for (SliceRow& row : rows.spans) add_row(Place::Nested, row);
        rows.index = timeline.lanes.size();
        if (even_if_empty || !lane.rows.empty()) timeline.lanes.push_back(std::move(lane));
    }

    /// With switches, even a window that has none shows that nothing is known.
    void refuse() const {
        if (has_switches_) return;
        throw Error(job_->capture().name, std::nullopt,
                    "there are no switches, interrupts or markers to draw. --of adds other spans, such as function; or "
                    "record with\n"
                    "  trace-cmd record -e sched -e irq",
                    Error::Kind::Request);
    }

    const Job* job_;
    const ChosenTasks* chosen_;
    Overview overview_;
    TimeGrid grid_;
    bool has_switches_ = false;
    bool has_seen_any_ = false;
    std::map<std::optional<std::uint32_t>, LaneRows> cpus_;
    /// Null for one that is not drawn.
    std::vector<LaneRows*> cpu_of_lane_;
    std::set<std::optional<std::uint32_t>> cpus_left_out_;
    CachedMap<Task> tasks_;
    std::size_t task_lanes_ = 0;
    std::size_t tasks_left_out_ = 0;
    /// The longest, by their lengths.
    std::multimap<std::uint64_t, Wakeup> wakeups_;
    std::uint64_t wakeup_count_ = 0;
};

}  // namespace

Timeline timeline(const Trace& trace, const Selection& selection, const TimelineOptions& options) {
    Job job{trace, selection};
    job.capture().require_times("a timeline");
    Timeline result = TimelineBuilder{job, options}.run();
    job.finish();
    return result;
}

}  // namespace traceevt
