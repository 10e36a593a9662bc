#include "analysis/latency.hpp"

#include <fmt/core.h>

#include "analysis/blind_spots.hpp"
#include "analysis/pairing.hpp"
#include "stream/task_book.hpp"

namespace traceevt {
namespace {

class LatencyMeter {
public:
    using Task = Latencies::Task;

    LatencyMeter(const Plan& plan, std::pair<PairEnd, PairEnd> ends, const Request& request,
                 const LatencyOptions& options)
        : plan_(&plan),
          options_(&options),
          start_(std::move(ends.first)),
          end_(std::move(ends.second)),
          cpus_(request.cpus.begin(), request.cpus.end()),
          blind_(plan),
          book_(plan.captures[0]->catalog),
          switches_(plan.lanes.size()),
          result_{start_.type().name(), end_.type().name(), plan.captures[0]->unit()} {
        if (!options.between.empty()) return;
        const auto field = [&](std::string_view name) { return &end_.type().field(name); };
        wakeups_ = {field("prev_pid"), field("prev_state"), field("prev_comm"), field("next_comm"),
                    start_.type().find_field("success")};
    }

    void see(const Batch& batch, const Merger& merger) {
        blind_.look_at(batch, merger);
        for (const Record& record : batch.records) {
            if (record.has(Record::Loss)) continue;
            if (record.type == end_.type().id()) see_end(record);
            if (record.type == start_.type().id()) see_start(record);
        }
    }

    Latencies finish() {
        result_.unpaired = open_.unpaired() + cancelled_;
        result_.task_count = tasks_.size();
        std::vector<const Task*> tasks;
        tasks.reserve(tasks_.size());
        for (const auto& entry : tasks_) tasks.push_back(&entry.second);
        const auto kept = tasks.begin() + static_cast<std::ptrdiff_t>(std::min(options_->top, tasks.size()));
        std::ranges::partial_sort(tasks, kept, {}, [](const Task* task) { return std::pair{~task->most, task->pid}; });
        std::for_each(tasks.begin(), kept, [&](const Task* task) { result_.tasks.push_back(*task); });
        for (auto& [latency, worst] : worst_) {
            worst.command = fmt::format("traceevt report -t {} --from {} --to {}", options_->report_arguments,
                                        time_text(worst.start, result_.unit), time_text(worst.end, result_.unit));
            result_.worst.push_back(worst);
        }
        return std::move(result_);
    }

private:
    struct SwitchFields {
        const Field* previous_pid;
        const Field* previous_state;
        const Field* previous_name;
        const Field* next_name;
        const Field* success;
    };
    /// The end of one task's turn on a CPU.
    struct Turn {
        std::uint64_t end = 0;
        std::int32_t pid = 0;
        std::array<char, 16> name{};
    };
    struct Turns {
        std::array<Turn, 32> ring;
        std::uint64_t count = 0;
    };

    void see_start(const Record& record) {
        const Lane& lane = plan_->lanes[record.lane];
        const std::optional<std::uint64_t> key = start_.key_of(record, lane);
        if (!key || (wakeups_ && wakeups_->success != nullptr && wakeups_->success->number(record.payload()) == 0U))
            return;
        // A task is woken in one place at a time, so its latest wake-up is the one, wherever that was.
        open_.open(*key, {record.time, pid_of(record, lane), wakeups_ ? std::uint16_t{0} : record.lane});
    }

    void see_switch(const Record& record, const SwitchFields& fields) {
        const std::uint64_t previous = fields.previous_pid->number(record.payload()).value_or(0);
        // It was woken while it ran, and now it is preempted. What follows is no wake-up latency.
        const bool preempted =
            previous != 0 && (fields.previous_state->number(record.payload()).value_or(1) & 0xffU) == 0;
        if (preempted && open_.close(previous, 0)) ++cancelled_;
        Turns& turns = switches_[record.lane];
        Turn& turn = turns.ring[turns.count++ % turns.ring.size()] = {record.time, static_cast<std::int32_t>(previous)};
        as_text(fields.previous_name->bytes(record.payload()).value_or(Bytes{}))
            .copy(turn.name.data(), turn.name.size());
    }

    void see_end(const Record& record) {
        const Lane& lane = plan_->lanes[record.lane];
        if (wakeups_) see_switch(record, *wakeups_);
        const std::optional<std::uint64_t> key = end_.key_of(record, lane);
        const auto start = key ? open_.close(*key, wakeups_ ? 0 : record.lane) : std::nullopt;
        if (!key || !start || (!cpus_.empty() && !(lane.cpu && cpus_.contains(*lane.cpu)))) return;
        if (blind_.is_before_all_cpus(start->time)) {
            ++result_.before_all_cpus;
        } else if (blind_.has_loss_between(start->time, record.time)) {
            ++result_.across_losses;
        } else if (record.time < start->time) {
            ++cancelled_;
        } else {
            count(wakeups_ ? static_cast<std::int32_t>(*key) : start->pid, start->time, record, lane);
        }
    }

    void count(std::int32_t pid, std::uint64_t start, const Record& record, const Lane& lane) {
        const std::uint64_t latency = record.time - start;
        result_.distribution.add(latency);
        Task& task = tasks_[pid];
        const bool is_worst = options_->top != 0 && (worst_.size() < options_->top || latency > worst_.rbegin()->first);
        if (task.count++ == 0 || latency > task.most || is_worst) task.name = name_of(pid, record, lane);
        task.pid = pid;
        task.total += latency;
        task.most = std::max(task.most, latency);
        if (!is_worst) return;
        worst_.emplace(latency, Latencies::Case{start, record.time, lane.cpu, task, ran_instead(record.lane, start)});
        if (worst_.size() > options_->top) worst_.erase(std::prev(worst_.end()));
    }

    [[nodiscard]] std::optional<std::string> name_of(std::int32_t pid, const Record& record, const Lane& lane) const {
        const auto name = wakeups_                      ? wakeups_->next_name->text(record.payload())
                          : pid == pid_of(record, lane) ? book_.name(record, lane, 0)
                                                        : book_.name(pid, 0);
        return name ? std::optional{std::string{*name}} : std::nullopt;
    }

    [[nodiscard]] std::vector<Task> ran_instead(std::size_t lane, std::uint64_t since) const {
        const Turns& turns = switches_[lane];
        const auto back = [&](std::uint64_t steps) {
            return turns.ring[(turns.count - 1 - steps) % turns.ring.size()];
        };
        std::vector<Task> tasks;
        for (std::uint64_t i = 0;
             i < std::min<std::uint64_t>(turns.count, turns.ring.size() - 1) && back(i).end > since; ++i) {
            const Turn turn = back(i);
            auto task = std::ranges::find(tasks, turn.pid, &Task::pid);
            if (task == tasks.end())
                task = tasks.insert(task, {turn.pid, std::string{until_nul({turn.name.data(), turn.name.size()})}});
            task->total += turn.end - std::min(turn.end, std::max(since, back(i + 1).end));
        }
        std::ranges::stable_sort(tasks, std::greater{}, &Task::total);
        return tasks;
    }

    const Plan* plan_;
    const LatencyOptions* options_;
    PairEnd start_;
    PairEnd end_;
    std::optional<SwitchFields> wakeups_;
    std::set<std::uint32_t> cpus_;
    BlindSpots blind_;
    TaskBook book_;
    OpenPairs open_;
    std::uint64_t cancelled_ = 0;
    std::vector<Turns> switches_;
    std::unordered_map<std::int32_t, Task> tasks_;
    std::multimap<std::uint64_t, Latencies::Case, std::greater<>> worst_;
    Latencies result_;
};

}  // namespace

Latencies measure_latencies(const Capture& capture, const Request& request, const LatencyOptions& options,
                            const RunOptions& run) {
    const Plan asked{capture, request};
    const auto ends = find_pair_ends(capture, request, options);
    Request own = request;
    own.cpus.clear();
    own.filter.types = {&ends.first.type(), &ends.second.type()};
    // A filter on one of the two events leaves the other whole.
    for (const EventType* type : own.filter.types) {
        if (!request.filter.keep.empty() && !asked.filters[0].rule(type->id()).keep)
            own.filter.keep.push_back(type->system() + '/' + type->name());
    }
    const Plan plan{capture, own};
    LatencyMeter meter{plan, ends, request, options};
    run_pipeline(plan, {.annotate = [&](const Batch& batch, const Merger& merger) { meter.see(batch, merger); }}, run);
    return meter.finish();
}

}  // namespace traceevt
