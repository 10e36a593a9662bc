/// @file
/// A trace as data for other programs: `traceevt export`. docs/export.md describes the formats.
#pragma once

#include <traceevt/output.hpp>
#include <traceevt/trace.hpp>

namespace traceevt {

/// What an export is written as.
enum class ExportFormat : std::uint8_t {
    JsonLines,  ///< One object for each event and gap.
    Csv,        ///< One table for each event type.
    Perfetto,   ///< Perfetto's protobuf trace.
};

/// How to export.
struct ExportOptions {
    /// By default JSON Lines, unless a file's name ends in `.csv`, `.pftrace` or `.perfetto-trace`.
    std::optional<ExportFormat> format = {};
    /// For a Sink: control characters in CSV are shown as escapes, and Perfetto's format is refused.
    bool for_terminal = false;
};

/// Writes the selected events of one file. For CSV they must be of one type.
TRACEEVT_API void export_events(const Trace& trace, const Selection& selection, const ExportOptions& options,
                                const Sink& sink);
/// The same into a file. CSV of several types, or to a path that names a folder, makes a folder of tables. An empty
/// file is replaced even without `overwrite`.
TRACEEVT_API void export_events(const Trace& trace, const Selection& selection, const ExportOptions& options,
                                const OutputFile& file);

}  // namespace traceevt
