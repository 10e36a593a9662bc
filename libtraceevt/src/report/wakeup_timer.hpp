#pragma once

#include <deque>

#include "spans/blind_spots.hpp"
#include "spans/scheduler.hpp"

namespace traceevt {

/// `-w`: as in trace-cmd, the time from each `sched_wakeup` to the switch to that task. For the serial step.
class WakeupTimer {
public:
    /// The plan reads all scheduler events, on all CPUs, with gaps.
    explicit WakeupTimer(const Plan& plan);

    void look_at(const RecordBatch& batch, const Merger& merger);
    /// The latency that this record ends, if any.
    std::optional<std::uint64_t> see(const Record& record);
    /// Of those that the selection picks.
    [[nodiscard]] std::string summary() const;

private:
    struct Totals {
        std::uint64_t count = 0;
        UInt128 sum = 0;
        std::pair<std::uint64_t, std::uint64_t> most;
        std::pair<std::uint64_t, std::uint64_t> least;

        void add(std::uint64_t latency, std::uint64_t time);
        [[nodiscard]] std::string text() const;
    };

    struct File final : SchedulerListener {
        File(const Plan& plan, std::size_t file)
            : picker(plan, file),
              events(plan, file, picker),
              blind_spots(plan, events.sources().instances()),
              model(plan, {}, *this) {}

        void see_wait(const Wait& wait, const SchedulerEvent* last) override {
            if (last != nullptr) ended = &wait;
        }

        SpanPicker picker;
        SchedulerEvents events;
        BlindSpots blind_spots;
        Scheduler model;
        /// By the latest record.
        const Wait* ended = nullptr;
    };

    const Plan* plan_;
    std::deque<File> files_;
    Totals all_;
    Totals real_time_;
};

}  // namespace traceevt
