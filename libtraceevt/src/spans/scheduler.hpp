// The one model of the scheduler. It sees every scheduler event in the window, whatever is selected.
#pragma once

#include <unordered_map>

#include "spans/blind_spots.hpp"
#include "spans/cpu_history.hpp"
#include "spans/event_sources.hpp"
#include "spans/span_picker.hpp"

namespace traceevt {

/// The event types that the model reads. Null where a kernel has none.
struct SchedulerTypes {
    explicit SchedulerTypes(const Catalog& catalog);

    static bool has(const EventType* type);
    /// The switch comes first.
    [[nodiscard]] std::vector<const EventType*> list() const;

    const EventType* context_switch;
    const EventType* waking;
    const EventType* wakeup;
    const EventType* wakeup_new;
    const EventType* migrate;
};

/// From the wake-up of a task to the switch to it.
struct Wait {
    /// A stay on one CPU's run queue. It lasts until the next one.
    struct Stay {
        std::uint64_t from = 0;
        /// Nothing where the trace does not tell.
        std::optional<std::uint32_t> cpu;
    };

    std::int32_t pid = 0;
    Comm name;
    std::optional<std::int32_t> priority;
    /// The times of `sched_waking`, and of `sched_wakeup` or `sched_wakeup_new`. There is at least one.
    std::optional<std::uint64_t> waking;
    std::optional<std::uint64_t> wakeup;
    bool is_new_task = false;
    /// Until the first, the waker is still at work.
    std::vector<Stay> stays;
    std::uint64_t end = 0;
    std::optional<std::uint32_t> cpu;
    FilterMatch match;

    [[nodiscard]] std::uint64_t start() const { return waking.value_or(wakeup.value_or(0)); }
};

/// Where the time of a Wait went. The three add up to the whole.
struct WaitParts {
    std::uint64_t waker = 0;
    /// Longest first.
    std::vector<CpuHistory::Turn> turns;
    std::uint64_t unknown = 0;
};

class Scheduler {
public:
    /// It is given the records of `plan`, which reads all CPUs and has gaps. `selection` picks among its results.
    /// With `keeps_history`, `parts_of` can be used.
    Scheduler(const Plan& plan, const Plan& selection, std::size_t file, bool keeps_history);

    /// That of the instance which feeds it.
    [[nodiscard]] TimeUnit unit() const {
        return switch_.source == nullptr ? plan_->unit() : capture_->unit(*switch_.source);
    }

    /// Call this for each batch before its records.
    void look_at(const RecordBatch& batch, const Merger& merger) { blind_spots_.look_at(batch, merger); }
    /// The wait that this record ends, if any. It is valid until the next call.
    const Wait* see(const Record& record);

    [[nodiscard]] bool is_picked(const Wait& wait) const {
        return picker_.picks(wait.match, wait.pid, wait.name.view(), wait.cpu);
    }
    /// These two are for the wait that `see` has just given. `start` is where the caller takes it to start.
    BlindSpots::Doubt doubt_about(const Wait& wait, std::uint64_t start) {
        return blind_spots_.doubt_about(start, wait.end);
    }
    [[nodiscard]] WaitParts parts_of(const Wait& wait) const;

    /// The picked wake-ups that no switch to their task has followed, or that found it running.
    [[nodiscard]] std::uint64_t count_unpaired() const;

private:
    /// Fields by name. Null where one is missing.
    struct Fields {
        explicit Fields(const EventType* type);

        std::uint32_t id = UINT32_MAX;
        const Instance* source = nullptr;
        const Field* pid = nullptr;
        const Field* name = nullptr;
        const Field* priority = nullptr;
        /// Where the task is put.
        const Field* cpu = nullptr;
        const Field* success = nullptr;
        const Field* old_cpu = nullptr;
        const Field* previous_pid = nullptr;
        const Field* previous_name = nullptr;
        const Field* previous_state = nullptr;
    };
    struct Task {
        Wait wait;
        bool is_waiting = false;
        /// Since `sched_waking` it has left its CPU, still runnable.
        bool was_preempted = false;
        /// The lane, task and context of the waker.
        std::tuple<std::uint16_t, std::int32_t, std::size_t> waker;
    };

    Task& start_wait(std::int32_t pid, const Fields& fields, const Record& record);
    void give_up(Task& task);
    void see_waking(const Record& record, const Lane& lane);
    void see_wakeup(const Fields& fields, const Record& record, const Lane& lane);
    void see_migration(const Record& record, const Lane& lane);
    void see_switch_out(std::int32_t pid, const Record& record);
    const Wait* see_switch(const Record& record, const Lane& lane);
    void trim_history(std::uint64_t now);
    Task* waiting_task(std::int32_t pid);

    const Plan* plan_;
    const Capture* capture_;
    SchedulerTypes types_;
    EventSources sources_;
    BlindSpots blind_spots_;
    SpanPicker picker_;
    Fields switch_;
    Fields waking_;
    Fields wakeup_;
    Fields wakeup_new_;
    Fields migrate_;
    std::unordered_map<std::int32_t, Task> tasks_;
    std::optional<CpuHistory> history_;
    std::size_t next_trim_ = 0;
    std::uint64_t given_up_ = 0;
};

}  // namespace traceevt
