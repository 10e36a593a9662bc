#pragma once

#include "input/capture.hpp"

namespace traceevt {

/// `-` is standard input. Throws Error if nothing of it can be used.
Capture open_capture(const std::filesystem::path& path, const OpenOptions& options);
Capture open_capture(const SourcePointer& source, const OpenOptions& options);

}  // namespace traceevt
