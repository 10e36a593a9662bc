#pragma once

#include "spans/cpu_history.hpp"
#include "spans/scheduler.hpp"
#include "spans/silences.hpp"

namespace traceevt {

/// Follows what all CPUs do, so that it can say where the time of a wait went.
class WaitExplainer {
public:
    /// `scheduler` is the instance whose switches count.
    WaitExplainer(const FinderSetup& setup, const Instance* scheduler);
    WaitExplainer(const WaitExplainer&) = delete;
    WaitExplainer& operator=(const WaitExplainer&) = delete;

    /// It is given every record.
    void see(const Record& record, const Lane& lane) {
        // Another boot, or another clock, has times of its own.
        if (lane.boot != boot_ || !lane.cpu) return;
        silences_.see_event(*lane.cpu, record.time);
        if (interrupts_.reads(record, lane)) interrupts_.see(record, lane);
    }
    void see_switch(const SchedulerEvent& event, Scheduler& model);
    void see_loss(const Lane& lane) { interrupts_.see_loss(lane); }

    void set_shortest_wait(std::uint64_t length) { silences_.set_shortest_wait(length); }
    /// For a wait that has just ended.
    WaitCauses explain(const Wait& wait);

private:
    FinderSetup setup_for_interrupts(FinderSetup setup);
    WaitCauses::Waker waker_of(const Wait& wait);

    const Plan* plan_;
    std::uint32_t boot_ = 0;
    CpuHistory history_;
    Silences silences_;
    InterruptFinder interrupts_;
    std::size_t next_trim_ = 0;
};

}  // namespace traceevt
