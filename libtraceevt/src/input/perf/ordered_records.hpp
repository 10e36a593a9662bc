#pragma once

#include "base/limits.hpp"
#include "input/perf/spilled_runs.hpp"

namespace traceevt::perf {

/// The kernel's records in time order; perf's own records as they come. perf empties all CPUs'
/// buffers in each round, so at the end of one nothing can come that is older than the round before.
class OrderedRecords {
public:
    /// Records that take more than `memory` bytes while they wait go to a temporary file.
    OrderedRecords(const PerfFile& file, const DamageHandler& on_damage,
                   std::size_t memory = limits::kUnorderedSamples);

    /// Null at the end. The record is valid until the next call.
    const RawRecord* next();
    /// That of the record that `next` gave, or 0.
    [[nodiscard]] std::uint64_t time() const { return time_; }
    [[nodiscard]] std::uint64_t position() const { return reader_.position(); }

private:
    struct Held {
        std::uint64_t time;
        std::uint64_t offset;
        std::uint32_t start;
        std::uint16_t size;
        std::uint16_t type;
        std::uint16_t misc;
    };

    /// False if it has to go out at once.
    bool hold(const RawRecord& record);
    void release_until(std::uint64_t time);
    void forget_released();
    void spill();
    [[nodiscard]] bool has_spilled_record_to_give() const;
    [[nodiscard]] RawRecord record_of(const Held& held) const;

    const PerfFile* file_;
    RecordReader reader_;
    std::size_t memory_;
    SpilledRuns spilled_;
    /// The time up to which no more records can come.
    std::uint64_t settled_ = 0;
    std::vector<Held> held_;
    std::string bytes_;
    std::string spare_bytes_;
    std::size_t sorted_ = 0;
    std::size_t released_ = 0;
    std::size_t given_ = 0;
    std::uint64_t latest_ = 0;
    std::uint64_t latest_of_last_round_ = 0;
    RawRecord record_;
    std::uint64_t time_ = 0;
};

}  // namespace traceevt::perf
