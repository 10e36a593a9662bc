// What `trace-cmd report` prints in place of records, for the flag in each comment.
#pragma once

#include "stream/pipeline.hpp"

namespace traceevt {

/// What a line about one of several files starts with.
std::string file_prefix(const Capture& capture, const std::vector<const Capture*>& all);

std::string list_byte_orders(const Capture& capture);                                  // -e
std::string list_symbols(const Capture& capture);                                      // -f
std::string list_strings(const Capture& capture);                                      // -P
std::string list_event_names(const Capture& capture);                                  // -E
std::string list_format_texts(const Capture& capture, const std::string& expression);  // --events, --event
std::string list_cpus(const Capture& capture, bool first_events, bool last_events, bool nanoseconds);  // --cpus
std::string list_statistics(const Capture& capture);                                                   // --stat
std::string list_uname(const Capture& capture);                                                        // --uname
std::string list_recorder_version(const Capture& capture);                                             // --version

}  // namespace traceevt
