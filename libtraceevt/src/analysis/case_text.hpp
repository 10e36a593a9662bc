#pragma once

#include <traceevt/latency.hpp>

namespace traceevt {

/// A worst case, why it took so long, and the commands that show it.
std::string case_text(const Latencies::Case& worst, const Latencies& latencies);

}  // namespace traceevt
