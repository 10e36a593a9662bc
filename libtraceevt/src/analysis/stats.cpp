#include <fmt/core.h>

#include <traceevt/stats.hpp>

#include "analysis/call_times.hpp"
#include "analysis/field_histogram.hpp"
#include "analysis/hot_functions.hpp"
#include "analysis/stats_text.hpp"
#include "analysis/value_counts.hpp"
#include "stream/job.hpp"
#include "stream/survey.hpp"

namespace traceevt {
namespace {

/// The strips need the span before the first record is counted. The ends of the lanes give it, whatever the filter.
std::optional<TimeSpan> strip_span(const Plan& plan) {
    if (plan.mixes_units() || plan.unit() == TimeUnit::Unknown) return std::nullopt;
    Selection all{.cpus = {plan.cpus.begin(), plan.cpus.end()}, .from = plan.from, .to = plan.to};
    if (plan.groups.size() == 1) all.instance = plan.groups[0].instance->name;
    return time_span(Plan{*plan.captures[0], all});
}

class EventCounter {
public:
    /// `plan` is `selection` with task names.
    EventCounter(const Plan& plan, const Plan& selection, const StatsOptions& options, const TaskBook& book)
        : selection_(&selection),
          capture_(plan.captures[0]),
          options_(&options),
          environments_(plan, Dialect::Kernel),
          book_(&book),
          calls_(plan, selection, options.folded),
          sees_all_calls_(selection.keeps_all() && selection.cpus.empty()),
          chains_(plan),
          hot_(environments_),
          stack_frames_(plan, environments_, "caller"),
          stack_type_(capture_->catalog.find("ftrace", "kernel_stack")),
          recent_tasks_(plan.lanes.size()),
          last_times_(plan.lanes.size()),
          stats_{.unit = plan.unit(), .span = strip_span(plan), .by = key_names({options.by}), .top = options.top},
          span_(stats_.span.value_or(TimeSpan{})) {
        if (!stats_.by.empty()) values_.emplace(plan, environments_, book, stats_.by);
        if (!options.histogram.empty())
            histogram_.emplace(plan, environments_, std::string{trimmed(options.histogram)});
        for (const Lane& lane : selection.lanes) stats_.cpus.push_back({lane.instance->name, lane.cpu});
        if (options.fit_to) slices_ = slices_that_fit(stats_.cpus, *options.fit_to);
        slices_per_unit_ = static_cast<double>(slices_) / (static_cast<double>(span_.last - span_.first) + 1);
        for (Stats::Cpu& cpu : stats_.cpus) {
            cpu.activity.resize(slices_);
            cpu.lost.resize(slices_);
        }
    }

    void see(const RecordBatch& batch) {
        number_ = batch.first;
        for (const Record& record : batch.records) {
            prefetch_ahead(batch.records, record);
            ++number_;
            Stats::Cpu& cpu = stats_.cpus[record.lane];
            add_to(cpu.counts, record);
            const std::uint64_t before = std::exchange(last_times_[record.lane], record.time);
            if (!record.has(Record::Loss)) {
                see_event(record, cpu);
                continue;
            }
            for (std::size_t slice = slice_of(before); slice <= slice_of(record.time); ++slice) cpu.lost[slice] = true;
            calls_.see_loss();
        }
    }

    Stats finish(const RunOptions& run) {
        for (std::size_t id = 0; id < types_.size(); ++id) {
            if (types_[id].count == 0) continue;
            const EventType* type = capture_->catalog.find(static_cast<std::uint16_t>(id));
            stats_.types.push_back({type == nullptr ? fmt::format("?({})", id) : type->name(), types_[id],
                                    type == nullptr ? "?" : type->system()});
            stats_.total.add(types_[id]);
        }
        list_tasks();
        stats_.sampled = hot_.rows();
        if (values_) stats_.values = values_->rows();
        if (histogram_) stats_.histogram = histogram_->result();
        for (auto* rows : {&stats_.types, &stats_.values})
            std::ranges::stable_sort(*rows, {}, [](const Stats::Row& row) { return ~row.tally.weight; });
        std::erase_if(stats_.cpus, [&](const Stats::Cpu& cpu) {
            return !capture_->has_subbuffers() && cpu.counts.events + cpu.counts.gaps == 0;
        });
        for (Stats::Cpu& cpu : stats_.cpus) {
            if (stats_.unit == TimeUnit::Unknown) cpu.counts.span.reset();
        }
        if (has_calls_ && !sees_all_calls_) {
            time_calls_apart(run);
        } else {
            take_times(calls_);
        }
        return std::move(stats_);
    }

private:
    struct Task {
        Tally tally;
        std::array<char, 16> name{};
    };

    void take_times(CallTimes& calls) {
        stats_.functions = calls.functions(environments_);
        // Times and counts cannot share a graph.
        stats_.stacks = calls.tree().folded(environments_);
        if (stats_.stacks.empty()) stats_.stacks = chains_.folded(environments_);
    }

    void see_stack(const Record& record, const Lane& lane) {
        FieldText* field = stack_frames_.of(lane.boot, record.type);
        if (field != nullptr && field->column().is_stack())
            chains_.add_stack(lane.boot, field->columns().frames_of(field->column(), record.payload()), 1);
    }

    /// A call's self time depends on callees that the selection may drop, and that may have run on another CPU.
    void time_calls_apart(const RunOptions& run) {
        const Plan plan = selection_->only(GraphFields{capture_->catalog}.types());
        CallTimes calls{plan, *selection_, options_->folded};
        const auto see = [&](const RecordBatch& batch, const Merger& /*merger*/) {
            for (const Record& record : batch.records) {
                if (record.has(Record::Loss)) {
                    calls.see_loss();
                } else {
                    calls.see_graph(record);
                }
            }
        };
        run_pipeline(plan, {.annotate = see}, {.threads = run.threads, .on_progress = run.on_progress});
        take_times(calls);
    }

    void list_tasks() {
        std::vector<std::pair<std::uint64_t, std::int32_t>> order;
        order.reserve(tasks_.size());
        for (const auto& [pid, task] : tasks_) order.emplace_back(~task.tally.weight, pid);
        const std::size_t kept = std::min(options_->top, order.size());
        std::ranges::partial_sort(order, order.begin() + static_cast<std::ptrdiff_t>(kept));
        for (const auto& [rank, pid] : std::span{order}.first(kept)) {
            const Task& task = tasks_[pid];
            const std::string_view own = until_nul({task.name.data(), task.name.size()});
            stats_.tasks.push_back(
                {std::string{own.empty() ? book_->name(pid, UINT64_MAX).value_or("") : own}, task.tally, {}, pid});
        }
        stats_.task_count = order.size();
    }

    [[nodiscard]] std::size_t slice_of(std::uint64_t time) const {
        const double slice = static_cast<double>(time - std::min(time, span_.first)) * slices_per_unit_;
        return static_cast<std::size_t>(std::min(slice, static_cast<double>(slices_ - 1)));
    }

    void see_event(const Record& record, Stats::Cpu& cpu) {
        const Lane& lane = selection_->lanes[record.lane];
        const Tally tally{1, weight_of(record, lane)};
        cpu.weight += tally.weight;
        cpu.activity[slice_of(record.time)] += tally.weight;
        if (record.type >= types_.size()) types_.resize(record.type + 1U);
        types_[record.type].add(tally);

        auto& [pid, task] = recent_tasks_[record.lane];
        if (const std::int32_t own = pid_of(record, lane); task == nullptr || own != pid) task = &tasks_[pid = own];
        task->tally.add(tally);
        if (const SamplePart* sample = sample_of(record, lane)) {
            if (sample->task[0] != '\0') task->name = sample->task;
            if (options_->folded) chains_.add_stack(lane.boot, sample->frame_keys(), sample->period);
            if (capture_->has_periods) hot_.see(*sample, record.type, lane.boot);
        }
        if (options_->folded && stack_type_ != nullptr && record.type == stack_type_->id()) see_stack(record, lane);
        if (calls_.is_graph(record.type)) {
            has_calls_ = true;
            if (sees_all_calls_) calls_.see_graph(record);
        }
        if (values_) values_->see(record, number_, tally);
        if (histogram_) histogram_->see(record);
    }

    const Plan* selection_;
    const Capture* capture_;
    const StatsOptions* options_;
    Environments environments_;
    const TaskBook* book_;
    CallTimes calls_;
    bool sees_all_calls_;
    bool has_calls_ = false;
    /// Of samples, and of stack events.
    StackTree chains_;
    HotFunctions hot_;
    FieldTexts stack_frames_;
    const EventType* stack_type_;
    std::uint64_t number_ = 0;
    std::optional<FieldDistribution> histogram_;
    std::optional<ValueCounts> values_;
    std::vector<Tally> types_;
    std::unordered_map<std::int32_t, Task> tasks_;
    std::vector<std::pair<std::int32_t, Task*>> recent_tasks_;
    std::vector<std::uint64_t> last_times_;
    Stats stats_;
    TimeSpan span_;
    std::size_t slices_ = 60;
    double slices_per_unit_ = 0;
};

}  // namespace

std::optional<double> Stats::rate(std::uint64_t weight) const {
    if (unit == TimeUnit::Ticks || !span || span->first == span->last) return std::nullopt;
    return static_cast<double>(weight) * kSecond / static_cast<double>(span->last - span->first);
}

Stats stats(const Trace& trace, const Selection& selection, const StatsOptions& options) {
    Job job{trace, selection};
    const Plan& plan = job.plan();
    const RunOptions& run = job.run();
    const Plan named = plan.with({.task_names = true, .fields = !options.by.empty() || !options.histogram.empty()});
    TaskNaming names{named};
    EventCounter counter{named, plan, options, names.book()};
    run_pipeline(
        named,
        {.names = &names, .annotate = [&](const RecordBatch& batch, const Merger& /*merger*/) { counter.see(batch); }},
        run);
    Stats result = counter.finish(run);
    if (options.folded && result.stacks.empty()) {
        throw Error(
            plan.captures[0]->name, std::nullopt,
            "stacks need function graph records, stack events or call chains. Record them with\n  trace-cmd record -p "
            "function_graph    or    trace-cmd record -T -e EVENT    or    perf record -g",
            Error::Kind::Request);
    }
    job.note_what_samples_lack();
    job.finish();
    return result;
}

}  // namespace traceevt
