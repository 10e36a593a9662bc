#pragma once

#include <traceevt/output.hpp>

namespace traceevt::tool {

/// From this call on, SIGINT, SIGTERM and SIGHUP remove the files that are not whole, and end the process at once,
/// whatever it is waiting for.
OutputFile output_file(const std::string& path, bool overwrite);

}  // namespace traceevt::tool
