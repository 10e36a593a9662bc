/// @file
/// Times and their units.
#pragma once

#include <traceevt/error.hpp>

namespace traceevt {

/// What a clock counts.
enum class TimeUnit : std::uint8_t {
    Nanoseconds,  ///< As `local`, `mono` and most others do.
    Ticks,        ///< Anything else, such as cycles or events.
    Unknown,      ///< The input has no times, as a function graph's default text has none. They all read as 0.
};

/// From one event to another.
struct TimeSpan {
    std::uint64_t first = 0;  ///< The time of the earliest.
    std::uint64_t last = 0;   ///< The time of the latest.
};

/// As `report -t` prints it: seconds with nine decimals, a plain count, or `?`.
[[nodiscard]] TRACEEVT_API std::string time_text(std::uint64_t time, TimeUnit unit);

/// A length as it is typed, such as `150ms` or `2`, which is seconds; or a whole number of ticks. Throws Error.
[[nodiscard]] TRACEEVT_API std::uint64_t parse_duration(std::string_view text, TimeUnit unit = TimeUnit::Nanoseconds);

}  // namespace traceevt
