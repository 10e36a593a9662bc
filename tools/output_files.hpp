// What `export` and `cut` share about the files that they write.
#pragma once

#include "base/pending_file.hpp"
#include "input/capture.hpp"

namespace traceevt::tool {

/// Throws Error if the name ends in the suffix of a format that is not written here. `more` adds suffixes, set apart
/// by spaces, and `advice` ends the message.
void refuse_foreign_suffix(const std::string& path, std::string_view more, std::string_view advice);

/// For files that are made from a capture. From this call on, SIGINT, SIGTERM and SIGHUP remove those that are not
/// whole, and end the process at once, whatever it is waiting for.
FileRules rules_for_output(const Capture& capture, bool overwrite);

}  // namespace traceevt::tool
