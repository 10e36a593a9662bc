// One `field:` line of an event format or of header_page.
#pragma once

#include <traceevt/field.hpp>

namespace traceevt {

/// Whether a trimmed line declares a field.
bool is_field_line(std::string_view line);
/// Nothing if the line has no name, offset or size.
std::optional<Field> parse_field_line(std::string_view line, Abi abi);
/// A system call's arguments are stored in whole longs, and the bytes beyond the declared type can be junk.
void use_declared_type(Field& field, Abi abi);

}  // namespace traceevt
