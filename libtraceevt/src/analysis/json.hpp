// Each result as a JSON document with a final newline. docs/commands.md describes their keys, which are a promise.
#pragma once

#include "analysis/check.hpp"
#include "analysis/counters.hpp"
#include "analysis/formats.hpp"
#include "analysis/info.hpp"
#include "analysis/latency.hpp"
#include "analysis/stats.hpp"

namespace traceevt {

std::string json_text(const Info& info);
std::string json_text(const std::vector<FormatEntry>& formats, bool with_gaps);
std::string json_text(const Explanation& explanation);
std::string json_text(const Audit& audit);
std::string json_text(const Latencies& latencies);
std::string json_text(const Stats& stats);
std::string json_text(const Counters& counters);

}  // namespace traceevt
