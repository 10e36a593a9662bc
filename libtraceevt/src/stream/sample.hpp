#pragma once

#include <array>

#include "stream/plan.hpp"

namespace traceevt {

/// What a perf sample has beyond its payload. It lies right before that, and the call chain before it.
struct SamplePart {
    std::uint64_t period = 1;
    /// Where it is in the file, and its time there.
    std::uint64_t offset = 0;
    std::uint64_t time = 0;
    std::array<char, 16> task{};
    /// The thread as perf saw it, which inside a pid namespace is not the payload's `common_pid`.
    std::int32_t pid = -1;
    std::uint16_t chain_size = 0;
    /// Only a tracepoint's payload is the kernel's. Any other has no latency flags.
    bool is_tracepoint = false;

    [[nodiscard]] std::string_view task_name() const { return until_nul({task.data(), task.size()}); }
    [[nodiscard]] std::span<const std::uint64_t> call_chain() const {
        return {reinterpret_cast<const std::uint64_t*>(this) - chain_size, chain_size};
    }
};

/// Null unless the event is a sample.
inline const SamplePart* sample_of(const Record& record, const Lane& lane) {
    return lane.has_samples() ? reinterpret_cast<const SamplePart*>(record.data) - 1 : nullptr;
}

/// The thread that was running.
inline std::int32_t pid_of(const Record& record, const Lane& lane) {
    return lane.has_samples() ? sample_of(record, lane)->pid : load<std::int32_t>(record.data + 4, lane.order());
}

inline std::uint64_t weight_of(const Record& record, const Lane& lane) {
    return lane.has_samples() ? sample_of(record, lane)->period : 1;
}

}  // namespace traceevt
