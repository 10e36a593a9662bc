#pragma once

#include <cstdint>
#include <string_view>

namespace traceevt::pt {

/// Which samples to make of a hardware trace.
struct Itrace {
    enum class Unit : std::uint8_t { Instructions, Ticks, Nanoseconds };

    bool instructions = false;
    std::uint64_t period = 100'000;
    Unit unit = Unit::Nanoseconds;
    bool branches = false;
    /// Only the addresses that the trace itself holds.
    bool is_quick = false;
};

/// Takes perf's spelling. Throws Error.
Itrace parse_itrace(std::string_view text);

}  // namespace traceevt::pt
