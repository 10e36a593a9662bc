// Text from a trace can hold any bytes. These writers keep it text wherever it goes.
#pragma once

#include <traceevt/text.hpp>

#include "base/text_buffer.hpp"

namespace traceevt {

/// A JSON string with its quotes. A byte that is not UTF-8 becomes U+FFFD.
void append_json_string(TextBuffer& out, std::string_view text);
/// Control characters other than newline and tab, and bytes that are not UTF-8, become `\xNN`.
void append_for_terminal(TextBuffer& out, std::string_view text);
/// The same on one line: newline and tab are escaped too.
void append_printable(TextBuffer& out, std::string_view text);
/// A newline becomes `\x0a`, and all else stays.
void append_on_one_line(TextBuffer& out, std::string_view text);

/// A byte that is not UTF-8 becomes U+FFFD.
void append_valid_utf8(TextBuffer& out, std::string_view text);

}  // namespace traceevt
