#include <fmt/core.h>

#include <traceevt/latency.hpp>

#include "analysis/distribution.hpp"
#include "stream/job.hpp"

#include "spans/pairing.hpp"
#include "spans/scheduler.hpp"

namespace traceevt {
namespace {

std::optional<std::string> name_unless_empty(std::string_view name) {
    return name.empty() ? std::nullopt : std::optional{std::string{name}};
}

/// Sums up the pairs that are picked.
class LatencyTally {
public:
    LatencyTally(const LatencyOptions& options, Latencies heading) : options_(&options), result_(std::move(heading)) {}

    /// Gives the new entry among the worst cases, if the pair is one.
    Latencies::Case* add(const Pair& pair, std::string_view name, BlindSpots::Doubt doubt) {
        result_.before_all_cpus += doubt == BlindSpots::Doubt::BeforeAllCpus ? 1U : 0U;
        result_.across_losses += doubt == BlindSpots::Doubt::AcrossLoss ? 1U : 0U;
        if (doubt != BlindSpots::Doubt::None) return nullptr;
        const std::uint64_t latency = pair.end - pair.start;
        distribution_.add(latency);
        Latencies::Task& task = tasks_[pair.pid];
        if (task.count++ == 0 || (latency > task.most && pair.pid != 0)) task.name = name_unless_empty(name);
        // Each CPU has an idle task with a name of its own, and this row has them all.
        if (pair.pid == 0 && task.name != name_unless_empty(name)) task.name = "<idle>";
        task.pid = pair.pid;
        task.total += latency;
        task.most = std::max(task.most, latency);
        if (worst_.size() == options_->top) {
            if (worst_.empty() || latency <= worst_.rbegin()->first) return nullptr;
            worst_.erase(std::prev(worst_.end()));
        }
        const Latencies::Case added{pair.start, pair.end, pair.cpu, pair.pid, name_unless_empty(name)};
        return &worst_.emplace(latency, added)->second;
    }

    Latencies finish(std::uint64_t unpaired) {
        const Distribution& all = distribution_;
        result_.count = all.count();
        result_.histogram = all.histogram();
        if (all.count() != 0)
            result_.summary = {all.least(),         all.mean(),          all.percentile(500),
                               all.percentile(990), all.percentile(999), all.most()};
        result_.unpaired = unpaired;
        result_.task_count = tasks_.size();
        for (auto& entry : tasks_) result_.tasks.push_back(std::move(entry.second));
        const auto kept = result_.tasks.begin() + static_cast<std::ptrdiff_t>(std::min(options_->top, tasks_.size()));
        std::ranges::partial_sort(result_.tasks, kept, {},
                                  [](const Latencies::Task& task) { return std::pair{~task.most, task.pid}; });
        result_.tasks.erase(kept, result_.tasks.end());
        for (auto& [latency, worst] : worst_) {
            worst.command = fmt::format("traceevt report -t {} --from {} --to {}", options_->report_arguments,
                                        time_text(worst.start, result_.unit), time_text(worst.end, result_.unit));
            result_.worst.push_back(std::move(worst));
        }
        return std::move(result_);
    }

private:
    const LatencyOptions* options_;
    Distribution distribution_;
    std::unordered_map<std::int32_t, Latencies::Task> tasks_;
    std::multimap<std::uint64_t, Latencies::Case, std::greater<>> worst_;
    Latencies result_;
};

/// Throws Error, with what to record, if the trace has no wake-ups or no switches.
const EventType& start_of_wakeups(const Plan& selection, const SchedulerTypes& types) {
    const bool has_switches = has_records(selection, types.context_switch);
    for (const EventType* type : {types.waking, types.wakeup, types.wakeup_new}) {
        if (has_switches && has_records(selection, type)) return *type;
    }
    throw Error(
        selection.captures[0]->name, std::nullopt,
        fmt::format("wake-up latency needs sched_switch and sched_waking or sched_wakeup, and this trace has no {}. "
                    "Record them with\n  trace-cmd record -e sched_waking -e sched_switch",
                    has_switches ? "wake-ups" : "sched_switch"),
        Error::Kind::Request);
}

Latencies::Parts parts_from(const WaitParts& parts) {
    Latencies::Parts result{.waker = parts.waker, .unknown = parts.unknown};
    for (const CpuHistory::Turn& turn : parts.turns)
        result.instead.push_back({turn.cpu, turn.pid, name_unless_empty(turn.name.view()), turn.length});
    return result;
}

Latencies measure_wakeups(const Plan& selection, const LatencyOptions& options, const RunOptions& run) {
    const SchedulerTypes types{selection.captures[0]->catalog};
    const EventType& start = start_of_wakeups(selection, types);
    const Plan plan = selection.only(types.list(), {.gaps = true});
    Scheduler scheduler{plan, selection, 0, options.top != 0};
    LatencyTally tally{options, {start.name(), types.context_switch->name(), scheduler.unit()}};
    const auto see = [&](const RecordBatch& batch, const Merger& merger) {
        scheduler.look_at(batch, merger);
        for (const Record& record : batch.records) {
            const Wait* wait = scheduler.see(record);
            if (wait == nullptr || !scheduler.is_picked(*wait)) continue;
            // Its start lies before the window, or was not recorded.
            if (&start == types.waking && !wait->waking && !wait->is_new_task) continue;
            Latencies::Case* worst = tally.add({wait->start(), wait->end, wait->pid, {}, wait->cpu}, wait->name.view(),
                                               scheduler.doubt_about(*wait, wait->start()));
            if (worst != nullptr) worst->parts = parts_from(scheduler.parts_of(*wait));
        }
    };
    run_pipeline(plan, {.annotate = see}, run);
    return tally.finish(scheduler.count_unpaired());
}

Latencies measure_pairs(const Plan& selection, const LatencyOptions& options, const RunOptions& run) {
    Pairing pairing{selection, options.between[0], options.between[1], options.keys};
    const Plan plan = selection.only({&pairing.start_type(), &pairing.end_type()}, {.task_names = true, .gaps = true});
    TaskNaming names{plan};
    BlindSpots blind_spots{plan, pairing.instances()};
    LatencyTally tally{options, {pairing.start_type().name(), pairing.end_type().name(), plan.unit()}};
    const auto see = [&](const RecordBatch& batch, const Merger& merger) {
        blind_spots.look_at(batch, merger);
        for (std::size_t i = 0; i < batch.records.size(); ++i) {
            const std::optional<Pair> pair = pairing.see(batch.records[i], plan);
            if (!pair) continue;
            std::string_view name = pair->name.view();
            if (name.empty()) name = names.book().name(pair->pid, batch.first + i + 1).value_or("");
            if (pairing.is_picked(*pair, name)) tally.add(*pair, name, blind_spots.doubt_about(pair->start, pair->end));
        }
    };
    run_pipeline(plan, {.names = &names, .annotate = see}, run);
    return tally.finish(pairing.count_unpaired());
}

}  // namespace

Latencies latency(const Trace& trace, const Selection& selection, const LatencyOptions& options) {
    if (!options.between.empty() && options.between.size() != 2) throw Error("--between takes two events, once");
    if (options.between.empty() && !options.keys.empty())
        throw Error("--key says how the events of --between are paired; give both");
    Job job{trace, selection};
    LatencyOptions own = options;
    if (own.report_arguments.empty()) {
        own.report_arguments = "-i " + shell_quoted(trace.name());
        if (selection.instance) own.report_arguments += " --instance " + shell_quoted(*selection.instance);
    }
    Latencies result =
        own.between.empty() ? measure_wakeups(job.plan(), own, job.run()) : measure_pairs(job.plan(), own, job.run());
    job.finish();
    return result;
}

}  // namespace traceevt
