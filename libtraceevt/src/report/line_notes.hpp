// What the serial step tells the writing of a line about other records.
#pragma once

#include "stream/stream.hpp"

namespace traceevt {

/// The annotation of a call whose return is part of its line.
struct FoldedExit {
    const std::byte* payload = nullptr;
};

/// For the kernel's function graph layout.
struct GraphNote {
    /// If another task has had the CPU since its line before, the last one.
    std::optional<std::int32_t> previous_task;
    std::uint16_t comment_depth = 0;
    /// An exit whose entry was not the last line at its depth.
    bool unmatched = false;
};

/// Each member is set only if the options need it.
struct LineNotes {
    /// The time since the line before, and since that of the same CPU.
    std::optional<std::int64_t> difference;
    std::optional<std::int64_t> delta;
    /// How long the task that is switched to has waited.
    std::optional<std::uint64_t> wakeup;
    GraphNote graph;
};

/// One for each record.
inline std::vector<LineNotes>& notes_of(RecordBatch& batch) {
    return batch.own<std::vector<LineNotes>>();
}

}  // namespace traceevt
