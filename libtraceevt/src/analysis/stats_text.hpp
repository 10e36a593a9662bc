#pragma once

#include <traceevt/stats.hpp>

namespace traceevt {

/// How many columns of activity there is room for beside the labels of these CPUs.
std::size_t slices_that_fit(const std::vector<Stats::Cpu>& cpus, const Terminal& terminal);

}  // namespace traceevt
