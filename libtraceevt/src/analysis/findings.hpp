#pragma once

#include <traceevt/check.hpp>

#include "stream/plan.hpp"

namespace traceevt {

/// Counts all findings, and lists the first of each kind.
struct Findings {
    static constexpr std::uint64_t kListedOfEachKind = 1000;

    std::vector<Finding> listed;
    std::map<std::string_view, std::uint64_t> counts;

    /// `make` is called only if the finding is to be listed.
    template <class Make>
    void add(std::string_view kind, const Make& make) {
        if (++counts[kind] > kListedOfEachKind) return;
        listed.push_back(make());
        listed.back().kind = kind;
    }

    void take(Findings other) {
        for (Finding& finding : other.listed) {
            --other.counts[finding.kind];
            add(finding.kind, [&] { return finding; });
        }
        for (const auto& [kind, unlisted] : other.counts) counts[kind] += unlisted;
    }
};

/// Looks for the faults that kernels have had in the clocks of perf's counters.
void find_counter_faults(const Plan& plan, Findings& findings);

}  // namespace traceevt
