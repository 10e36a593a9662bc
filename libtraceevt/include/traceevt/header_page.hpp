/// @file
/// How a kernel lays out its sub-buffers, for programs that walk them with libkbuf.
#pragma once

#include <traceevt/field.hpp>

namespace traceevt {

/// The layout that tracefs's `events/header_page` states, or nothing if the text makes no sense.
/// The text does not tell the byte order.
[[nodiscard]] TRACEEVT_API std::optional<kbuf::Layout> parse_header_page(std::string_view text, ByteOrder order);

}  // namespace traceevt
