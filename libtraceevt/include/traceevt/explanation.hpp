// Why a record has the time that it has.
#pragma once

#include <traceevt/error.hpp>
#include <vector>

namespace traceevt {

class EventType;

/// One term of the sum that gives a record's time.
struct TimeStep {
    enum class Kind : std::uint8_t {
        Base,           ///< The sub-buffer's own timestamp.
        Deltas,         ///< Those of `count` earlier events in a row.
        TimeExtend,     ///< A gap too long for an event's own delta.
        TimeStamp,      ///< An absolute time: its low 59 bits take the place of the sum so far.
        TopBits,        ///< The top 5 bits, which an absolute time stamp has no room for.
        Discarded,      ///< A discarded event. Its delta counts, unless it is 1.
        OwnDelta,       ///< The record's own.
        Sample,         ///< In a perf.data file each sample holds its whole time.
        GuestShift,     ///< From a guest's clock to its host's.
        ToNanoseconds,  ///< From ticks, by tsc2nsec or by a stated frequency.
        Date,           ///< To the wall clock.
        Offset,         ///< The offset that the file states.
        AskedOffset,    ///< `OpenOptions::time_offset`.
    };

    Kind kind = Kind::Base;
    /// What the step adds, in wrapping arithmetic.
    std::int64_t change = 0;
    /// The sum after it.
    std::uint64_t time = 0;
    /// Where its first record is in the sub-buffer. 0 for a step that has no record.
    std::uint32_t offset = 0;
    std::uint32_t count = 0;
};

/// `base`, `deltas`, `time_extend` and so on.
[[nodiscard]] TRACEEVT_API std::string_view name(TimeStep::Kind kind) noexcept;

struct Explanation {
    std::string instance;
    std::optional<std::uint32_t> cpu;
    /// Null if the record's id has no format.
    const EventType* type = nullptr;
    std::vector<std::byte> payload;
    /// Of the sub-buffer or, in compressed data, of its chunk.
    std::uint64_t file_offset = 0;
    /// Where the sub-buffer is in its chunk, once that is unpacked.
    std::optional<std::uint64_t> offset_in_chunk;
    /// The last step's `time` is `timestamp`.
    std::vector<TimeStep> steps;
    std::uint64_t timestamp = 0;
    /// How much later that is than the time which was asked for. It is negative if the record is earlier.
    std::int64_t distance = 0;
    /// What the kernel's own `trace` file would print, if that is another time. It leaves out the deltas of discarded
    /// events, and knows no corrections.
    std::optional<std::uint64_t> kernel_timestamp;
};

}  // namespace traceevt
