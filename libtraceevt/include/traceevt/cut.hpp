/// @file
/// A part of a trace as a new trace.dat: `traceevt cut`. docs/cut.md says what is kept.
#pragma once

#include <traceevt/output.hpp>
#include <traceevt/trace.hpp>

namespace traceevt {

/// How a trace.dat is compressed.
enum class Compression : std::uint8_t {
    None,  ///< Not at all.
    Zlib,  ///< For readers without zstd.
    Zstd,  ///< As trace-cmd does by default.
};

/// The form of the new file.
struct CutOptions {
    unsigned version = 7;                         ///< 6 or 7.
    std::optional<Compression> compression = {};  ///< By default zstd. Version 6 has none.
    bool slim = false;  ///< Leaves out the formats, symbols, strings and names that no kept record needs.
};

/// Writes the selected records of one file. Throws Error, and leaves no file, if it fails.
TRACEEVT_API void cut(const Trace& trace, const Selection& selection, const CutOptions& options,
                      const OutputFile& file);

}  // namespace traceevt
