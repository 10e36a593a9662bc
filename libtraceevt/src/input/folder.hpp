// Captures that are no single file: a copy of tracefs, and bare pages with their formats in a folder.
#pragma once

#include "input/capture.hpp"

namespace traceevt {

/// Takes formats, task names, strings and symbols from a tracefs folder, live or copied, or from its `events`.
/// Throws Error if there are no formats.
void read_formats_folder(Capture& capture, const std::filesystem::path& folder, ByteOrder order);

void read_folder(Capture& capture, const std::filesystem::path& folder, const OpenOptions& options,
                 bool needs_no_formats);
void read_bare_pages(Capture& capture, const SourcePointer& source, const OpenOptions& options);
/// Throws Error for a running kernel's files: reading its pages would take them away.
void refuse_live_tracefs(const std::filesystem::path& path);

}  // namespace traceevt
