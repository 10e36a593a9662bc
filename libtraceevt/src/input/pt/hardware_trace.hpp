// Intel's Processor Trace in a perf.data: how it was set up, and where its bytes are.
#pragma once

#include "input/perf/processes.hpp"
#include "input/pt/itrace.hpp"

namespace traceevt::pt {

/// The time of all that is in a trace with no time stamps. It puts that after all other records.
inline constexpr std::uint64_t kNoTime = UINT64_MAX;

struct Task {
    std::int32_t pid = -1;
    std::int32_t tid = -1;
};

/// From the time stamp counter to perf's clock.
struct Clock {
    std::uint64_t shift = 0;
    std::uint64_t multiplier = 0;
    std::uint64_t zero = 0;
    bool is_known = false;

    [[nodiscard]] std::uint64_t duration(std::uint64_t ticks) const {
        const std::uint64_t rest = ticks & ((std::uint64_t{1} << shift) - 1);
        return (ticks >> shift) * multiplier + (rest * multiplier >> shift);
    }
    /// Packets have the low 56 bits of the counter. `reference` is a whole value from about that time.
    [[nodiscard]] std::uint64_t time(std::uint64_t ticks, std::uint64_t reference) const {
        return zero + duration(reference + narrowed(ticks - reference, 7, true));
    }
};

/// A part of one buffer's packets that starts at a synchronisation point, and so can be decoded on its own.
struct Stretch {
    /// Where its bytes are in the file.
    struct Piece {
        std::uint64_t offset;
        std::uint64_t size;
    };

    std::uint32_t queue = 0;
    /// They go on into the next stretch, if that follows with no gap, to show where this one's last instructions end.
    std::vector<Piece> pieces;
    /// Up to that next one.
    std::uint64_t size = 0;
    std::uint64_t reference = 0;
    std::uint64_t time = kNoTime;
    bool follows_gap = false;
};

/// One CPU's trace, or one thread's.
struct Queue {
    std::optional<std::uint32_t> cpu;
    std::int32_t tid = -1;
    /// Indexes of the trace's stretches.
    std::vector<std::size_t> stretches;
};

/// Which task ran where and when, and what it had mapped. Stretches are decoded out of order, so this keeps it all.
class History {
public:
    explicit History(const PerfFile& file);

    struct Moment {
        Task task;
        /// Null if it has no maps.
        const perf::AddressSpace* space = nullptr;
        /// The first time for which this may no longer hold.
        std::uint64_t until = kNoTime;
    };
    [[nodiscard]] Moment at(const Queue& queue, std::uint64_t time) const;

private:
    void see_task(const PerfFile& file, const perf::RawRecord& record, std::uint64_t time);

    /// Each CPU's tasks, with the time from which they ran.
    std::map<std::uint32_t, std::vector<std::pair<std::uint64_t, Task>>> runs_;
    /// Each process's maps, with the time until which they held. One that was added is there from the start.
    std::unordered_map<std::int32_t, std::vector<std::pair<std::uint64_t, perf::SpacePointer>>> spaces_;
    std::unordered_map<std::int32_t, std::int32_t> pids_;
};

struct HardwareTrace {
    /// Throws Error if the file has no such trace.
    HardwareTrace(const PerfFile& its_file, Itrace wanted);

    const PerfFile* file;
    Itrace itrace;
    Clock clock;
    /// What libipt needs for the finer time packets.
    std::uint32_t counter_ticks = 0;
    std::uint32_t crystal_ticks = 0;
    std::uint8_t mini_time_shift = 0;
    std::uint8_t nominal_ratio = 0;

    std::vector<Queue> queues;
    /// By time.
    std::vector<Stretch> stretches;
    History history;
    /// The kernel's code, from `perf record --kcore`.
    std::optional<ElfFile> kernel_core;
    PerfEvent instructions{.name = "instructions", .sample_type = perf::Ip | perf::Tid | perf::Period};
    PerfEvent branches{
        .name = "branches", .sample_type = perf::Ip | perf::Tid | perf::Period | perf::Address, .is_branch = true};
};

}  // namespace traceevt::pt
