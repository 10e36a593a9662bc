#pragma once

#include <array>

#include "schema/common_fields.hpp"
#include "stream/plan.hpp"

namespace traceevt {

/// What a perf sample, or an event of a text, has beyond its payload. It lies right before that, the call chain before
/// it, and that chain's keys before those.
struct SamplePart {
    std::uint64_t period = 1;
    /// Where it is in the file, and its time there.
    std::uint64_t offset = 0;
    std::uint64_t time = 0;
    /// That of the instruction that was sampled. 0 if the event is not about one.
    std::uint64_t ip_key = 0;
    std::array<char, 16> task{};
    /// The thread as perf saw it, which inside a pid namespace is not the payload's `common_pid`.
    std::int32_t pid = -1;
    std::uint16_t chain_size = 0;
    KnownFlags known_flags = KnownFlags::None;
    /// The file does not hold its time, which is worked out from a duration and can be too late.
    bool has_derived_time = false;

    [[nodiscard]] std::string_view task_name() const { return until_nul({task.data(), task.size()}); }
    [[nodiscard]] std::span<const std::uint64_t> call_chain() const {
        return {reinterpret_cast<const std::uint64_t*>(this) - chain_size, chain_size};
    }
    /// For each frame, the address at which the catalog has its symbol.
    [[nodiscard]] std::span<const std::uint64_t> frame_keys() const {
        return {call_chain().data() - chain_size, chain_size};
    }
};

/// Null unless the event is a sample.
inline const SamplePart* sample_of(const Record& record, const Lane& lane) {
    return lane.has_samples() ? reinterpret_cast<const SamplePart*>(record.data) - 1 : nullptr;
}

/// Null unless the event has a period and a call chain to show.
inline const SamplePart* weighed_sample_of(const Record& record, const Lane& lane) {
    return lane.has_samples() && lane.capture->has_periods ? sample_of(record, lane) : nullptr;
}

inline KnownFlags known_flags_of(const Record& record, const Lane& lane) {
    return lane.has_samples() ? sample_of(record, lane)->known_flags : KnownFlags::All;
}

/// The thread that was running.
inline std::int32_t pid_of(const Record& record, const Lane& lane) {
    return lane.has_samples() ? sample_of(record, lane)->pid : load<std::int32_t>(record.data + 4, lane.order());
}

inline std::uint64_t weight_of(const Record& record, const Lane& lane) {
    return lane.has_samples() ? sample_of(record, lane)->period : 1;
}

}  // namespace traceevt
