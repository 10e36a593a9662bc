#pragma once

#include <traceevt/wait_causes.hpp>
#include <utility>

namespace traceevt {

/// The stretches in which each CPU logged nothing, for as long as one can be a quarter of a wait that goes on.
class Silences {
public:
    [[gnu::always_inline]] void see_event(std::uint32_t cpu, std::uint64_t time) {
        if (cpu >= cpus_.size()) cpus_.resize(cpu + 1);
        Cpu& own = cpus_[cpu];
        if (time <= own.last) return;
        const std::uint64_t start = std::exchange(own.last, time);
        if (time - start < shortest_) return;
        if (own.gaps.size() >= own.next_sweep) sweep(own);
        own.gaps.push_back({start, time});
    }
    /// No wait that is shorter will be asked about.
    void set_shortest_wait(std::uint64_t length);

    /// Adds those of a queue that is part of a wait of that length, which has just ended.
    void add(const WaitCauses::Queue& queue, std::uint64_t whole, std::vector<WaitCauses::Silence>& silences) const;

private:
    struct Gap {
        /// 0 before the first event.
        std::uint64_t start = 0;
        std::uint64_t end = 0;
    };
    struct Cpu {
        std::vector<Gap> gaps;
        std::uint64_t last = 0;
        std::size_t next_sweep = 0;
    };

    static void sweep(Cpu& cpu);

    std::vector<Cpu> cpus_;
    std::uint64_t shortest_ = 0;
};

}  // namespace traceevt
