// Writes a selection of a capture as a trace.dat file.
#pragma once

#include <filesystem>

#include "base/pending_file.hpp"
#include "stream/pipeline.hpp"

namespace traceevt {

struct CutOptions {
    std::filesystem::path path;
    FileRules file;
    /// 6 or 7.
    unsigned version = 7;
    /// Version 6 has none.
    Compression compression = Compression::Zstd;
    /// Leaves out the formats, symbols, strings and names that no kept record needs.
    bool slim = false;
    /// Hears of whatever the file cannot hold as the capture has it.
    std::function<void(std::string_view)> on_notice = [](std::string_view /*message*/) {};
};

/// The plan has one capture. With `slim` its bytes are read twice. Throws Error, and leaves no file, if it fails.
void cut(const Plan& plan, const CutOptions& options, const RunOptions& run);

}  // namespace traceevt
