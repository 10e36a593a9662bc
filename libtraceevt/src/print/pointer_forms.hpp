// The kernel's `%p` family.
#pragma once

#include "expr/node.hpp"
#include "print/conversion.hpp"
#include "print/environment.hpp"

namespace traceevt {

/// Whether the form shows the pointer's own value, and not what it points to.
bool shows_address(std::string_view form);
std::optional<SymbolForm> symbol_form(std::string_view form);
/// Whether a record can hold all that the form needs.
bool can_be_rendered(std::string_view form);
/// False, with some text perhaps written, if the record does not hold what it needs.
bool write_pointer(TextBuffer& out, const Conversion& conversion, Value value, Environment& environment);

/// The lowest `bits` bits of an array of kernel longs: in hex groups of 32, or as a list such as `0-3,8`.
bool write_bitmap(TextBuffer& out, Bytes longs, std::size_t bits, bool as_list, Abi abi);

}  // namespace traceevt
