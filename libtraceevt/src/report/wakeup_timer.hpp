#pragma once

#include <unordered_map>

#include "report/setup.hpp"

namespace traceevt {

/// `-w`: the time from each `sched_wakeup` to the switch to that task. For the serial step.
class WakeupTimer {
public:
    explicit WakeupTimer(const Plan& plan);

    /// The latency that this record ends, if any. A pair with lost events between is no pair.
    std::optional<std::uint64_t> see(const Record& record);
    [[nodiscard]] std::string summary() const;

private:
    struct Types {
        const EventType* wakeup = nullptr;
        const EventType* wakeup_new = nullptr;
        const EventType* context_switch = nullptr;
    };
    struct Totals {
        std::uint64_t count = 0;
        UInt128 sum = 0;
        std::pair<std::uint64_t, std::uint64_t> most;
        std::pair<std::uint64_t, std::uint64_t> least;

        void add(std::uint64_t latency, std::uint64_t time);
        [[nodiscard]] std::string text() const;
    };

    const Plan* plan_;
    std::vector<Types> types_;
    /// By capture and pid.
    std::unordered_map<std::uint64_t, std::uint64_t> woken_;
    Totals all_;
    Totals real_time_;
};

}  // namespace traceevt
