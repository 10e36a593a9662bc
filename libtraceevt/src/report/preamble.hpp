#pragma once

#include "report/setup.hpp"

namespace traceevt {

/// What comes before the first record: trace-cmd's `cpus=` lines, or the kernel's header.
std::string preamble(const ReportSetup& setup);

}  // namespace traceevt
