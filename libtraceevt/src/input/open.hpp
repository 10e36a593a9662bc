#pragma once

#include "input/capture.hpp"

namespace traceevt {

/// What the caller can make use of, beyond what `OpenOptions` allow.
struct Tolerance {
    /// It reads once, from the start, so bare pages on a pipe can be shown as they arrive.
    bool live = false;
    /// It needs no formats, so a file with no header can be taken for bare pages.
    bool bare_pages = false;
    /// It needs no records, so a folder may lack pages, or be a live tracefs.
    bool formats_only = false;
};

/// `-` is standard input. Throws Error if nothing of it can be used.
Capture open_capture(const std::filesystem::path& path, const OpenOptions& options, Tolerance tolerance = {});
Capture open_capture(const SourcePointer& source, const OpenOptions& options);

}  // namespace traceevt
