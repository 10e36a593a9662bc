// What records need in order to be printed, found by printing them.
#pragma once

#include "stream/pipeline.hpp"

namespace traceevt {

struct TableNeeds {
    std::set<std::uint16_t> types;
    /// Of symbols and of strings.
    std::set<std::uint64_t> addresses;
    std::set<std::int32_t> pids;
    bool btf = false;
    bool modules = false;
    std::uint64_t record_bytes = 0;
};

/// The plan has one capture. Damage is passed over in silence.
TableNeeds find_needs(const Plan& plan, const RunOptions& run);

}  // namespace traceevt
