// The audit of a trace.
#pragma once

#include "analysis/findings.hpp"
#include "base/text_table.hpp"
#include "stream/survey.hpp"

namespace traceevt {

struct Audit {
    Findings findings;
    std::uint64_t events = 0;
    /// In which every CPU that has any data has some. Nothing if they never overlap.
    std::optional<TimeSpan> common_span;
    TimeUnit unit = TimeUnit::Nanoseconds;
};

/// Damage is among the findings, and does not go to `run`.
Audit audit(const Plan& plan, const RunOptions& run);
std::string audit_text(const Audit& audit, const Terminal& terminal);
/// Looks for the faults that kernels have had in the clocks of perf's counters.
void find_counter_faults(const Plan& plan, Findings& findings);

}  // namespace traceevt
