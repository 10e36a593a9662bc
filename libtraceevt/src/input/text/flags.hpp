// The flags column, back to the common fields that it shows.
#pragma once

#include "schema/common_fields.hpp"

namespace traceevt::text {

struct CommonFlags {
    std::uint8_t flags = 0;
    std::uint8_t preempt_count = 0;
    std::uint8_t lazy_count = 0;
    KnownFlags known = KnownFlags::None;
};

/// Real-time kernels up to 6.5 have two more: a second need to reschedule, and a lazy count.
bool has_real_time_columns(std::string_view letters);
/// trace-cmd has one letter for each need to reschedule, where the kernel has several.
CommonFlags read_flags(std::string_view letters, bool is_from_trace_cmd);

}  // namespace traceevt::text
