/// @file
/// Why a record has the time that it has: `traceevt explain`.
#pragma once

#include <traceevt/time.hpp>
#include <vector>

namespace traceevt {

class EventType;

/// One term of the sum that gives a record's time.
struct TimeStep {
    /// What the term comes from.
    enum class Kind : std::uint8_t {
        Base,           ///< The sub-buffer's own timestamp.
        Deltas,         ///< Those of `count` earlier events in a row.
        TimeExtend,     ///< A gap too long for an event's own delta.
        TimeStamp,      ///< An absolute time: its low 59 bits take the place of the sum so far.
        TopBits,        ///< The top 5 bits, which an absolute time stamp has no room for.
        Discarded,      ///< A discarded event. Its delta counts, unless it is the 1 that stands for 0.
        OwnDelta,       ///< The record's own.
        Sample,         ///< In a perf.data file each sample holds its whole time.
        GuestShift,     ///< From a guest's clock to its host's.
        ToNanoseconds,  ///< From ticks, by tsc2nsec or by a stated frequency.
        Date,           ///< To the wall clock.
        Offset,         ///< The offset that the file states.
        AskedOffset,    ///< `OpenOptions::time_offset`.
    };

    Kind kind = Kind::Base;                 ///< What it comes from.
    std::int64_t change = 0;                ///< What it adds, in wrapping arithmetic.
    std::uint64_t time = 0;                 ///< The sum after it.
    std::uint32_t offset = 0;               ///< Where its first record is in the sub-buffer. 0 if it has no record.
    std::uint32_t count = 0;                ///< How many records it stands for.
    TimeUnit unit = TimeUnit::Nanoseconds;  ///< That of `time`.
    std::string description = {};           ///< In words.
};

/// `base`, `deltas`, `time_extend` and so on.
[[nodiscard]] TRACEEVT_API std::string_view name(TimeStep::Kind kind) noexcept;

/// The result of `Trace::explain`.
struct Explanation {
    std::string instance;                          ///< Empty for the top one.
    std::optional<std::uint32_t> cpu;              ///< Nothing where the capture does not tell.
    const EventType* type = nullptr;               ///< Null if the record's id has no format.
    std::vector<std::byte> payload;                ///< A copy of the record.
    std::uint64_t file_offset = 0;                 ///< Of the sub-buffer or, in compressed data, of its chunk.
    std::optional<std::uint64_t> offset_in_chunk;  ///< Where the sub-buffer is in its chunk, once that is unpacked.
    std::vector<TimeStep> steps;                   ///< The last one's `time` is `timestamp`.
    std::uint64_t timestamp = 0;                   ///< The record's.
    std::int64_t distance = 0;  ///< How much later that is than the time which was asked for; negative if earlier.
    /// What the kernel's own `trace` file would print, if that is another time. It leaves out the deltas of discarded
    /// events, and knows no corrections.
    std::optional<std::uint64_t> kernel_timestamp;
    TimeUnit unit = TimeUnit::Nanoseconds;  ///< That of `timestamp` and `distance`.
    std::string text;                       ///< The record as `report` prints it; of a stack, only the heading.
};

/// As the command prints it.
[[nodiscard]] TRACEEVT_API std::string to_text(const Explanation& explanation);
/// As the command prints it with `--json`.
[[nodiscard]] TRACEEVT_API std::string to_json(const Explanation& explanation);

}  // namespace traceevt
