#pragma once

#include "input/capture.hpp"

namespace traceevt {

/// What a line about one of several files starts with.
std::string file_prefix(const Capture& capture, const std::vector<const Capture*>& all);

}  // namespace traceevt
