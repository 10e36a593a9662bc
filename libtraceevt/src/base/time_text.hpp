// Times and durations as people read and type them.
#pragma once

#include <traceevt/time.hpp>

#include "base/text_buffer.hpp"

namespace traceevt {

inline constexpr std::uint64_t kMicrosecond = 1000;
inline constexpr std::uint64_t kMillisecond = 1000 * kMicrosecond;
inline constexpr std::uint64_t kSecond = 1000 * kMillisecond;

/// Exact, in the largest unit that keeps it at 1 or more: `950 ns`, `1.250 us`, `3.000100 ms`, `12 ticks`.
/// It needs the room of two numbers.
char* write_duration(char* at, std::int64_t duration, TimeUnit unit);
std::string duration_text(std::int64_t duration, TimeUnit unit);
/// Rounded to three decimals, for tables.
std::string short_duration(std::uint64_t duration, TimeUnit unit);

/// The same for one such as 1, 2 or 5 times a power of ten, which needs no decimals.
std::string round_duration(std::uint64_t duration, TimeUnit unit);

/// A time as it is typed: `2084.2`, `+150ms` after the start, or `-2s` before the end.
struct TypedTime {
    enum class Origin : std::uint8_t { Zero, Start, End };
    Origin origin = Origin::Zero;
    std::uint64_t amount = 0;
};

/// With no unit the number is seconds, or ticks on a clock that counts those. Throws Error.
TypedTime parse_time(std::string_view text, TimeUnit unit);

}  // namespace traceevt
