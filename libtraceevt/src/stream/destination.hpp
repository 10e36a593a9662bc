// What exports and cuts share about the files that they write.
#pragma once

#include <traceevt/output.hpp>

#include "base/pending_file.hpp"
#include "input/capture.hpp"

namespace traceevt {

/// Throws Error if the name ends in the suffix of a format that is not written here. `more` adds suffixes, set apart
/// by spaces, and `advice` ends the message.
void refuse_foreign_suffix(const std::filesystem::path& path, std::string_view more, std::string_view advice);

/// For a file that is made from a capture, which must outlive the rules.
FileRules rules_for(const OutputFile& file, const Capture& capture);

}  // namespace traceevt
