// Finds the trace in a zip or tar.
#pragma once

#include "input/capture.hpp"

namespace traceevt {

/// Opens a file or folder, and calls it `name`. Throws Error.
using OpenMember = std::function<Capture(const std::filesystem::path& path, const std::string& name)>;

/// `outer` has the archive's name, files and damage. `member` may be empty. Throws Error unless there is one trace.
Capture open_in_archive(const Capture& outer, const Source& source, const std::filesystem::path& member,
                        const OpenMember& open_member);

}  // namespace traceevt
