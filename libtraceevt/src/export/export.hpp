// A trace as data for other programs. Each of these takes a Plan of one capture, and reads it once.
#pragma once

#include <filesystem>

#include "base/pending_file.hpp"
#include "stream/survey.hpp"

namespace traceevt {

void export_json_lines(const Plan& plan, const Sink& sink, const RunOptions& run);

/// Perfetto refuses a CPU from this one on.
inline constexpr std::uint32_t kPerfettoCpus = 1024;
/// Events of such a CPU, or of none that is known, go to CPU 0.
void export_perfetto(const Plan& plan, const Sink& sink, const RunOptions& run);

/// What an export to CSV did, and what has no row in it.
struct CsvSummary {
    EventCounts losses;
    /// Records of other types than the table's.
    std::uint64_t left_out = 0;
    std::size_t files = 0;
};

/// The one type that the filter selects or, failing that, up to two of those that are present.
std::set<std::uint16_t> csv_types(const Plan& plan);
/// One table. With no type it has only the first columns, and no rows.
CsvSummary export_csv_table(const Plan& plan, std::optional<std::uint16_t> type, const Sink& sink,
                            const RunOptions& run);
/// One file for each type, in a folder that is made if need be. The files appear once all are whole.
CsvSummary export_csv_folder(const Plan& plan, const std::filesystem::path& folder, const FileRules& rules,
                             const RunOptions& run);

/// An export replaces an empty file without being told to, since that holds nothing to lose.
FileRules replacing_if_empty(FileRules rules, const std::filesystem::path& path);

}  // namespace traceevt
