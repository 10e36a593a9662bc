#pragma once

#include "stream/pipeline.hpp"

namespace traceevt {

/// Lines for `saved_cmdlines`, with the names that the plan's records have only through scheduler events which it
/// drops. This reads the window, unless the plan drops nothing in it.
std::string names_from_dropped_events(const Plan& selected, unsigned threads);

}  // namespace traceevt
