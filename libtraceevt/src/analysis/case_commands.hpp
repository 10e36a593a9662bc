// The commands that print and draw a worst case, ready for a shell.
#pragma once

#include <traceevt/latency.hpp>

namespace traceevt {

std::string arguments_to_open(const Trace& trace, const Selection& selection);
/// `opening` are the arguments that open the trace.
void add_commands(Latencies& latencies, const SpanQuery& query, const std::string& opening);

}  // namespace traceevt
