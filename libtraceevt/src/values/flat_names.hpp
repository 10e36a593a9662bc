// The one rule for the names of columns in a flat table, where fields stand beside the table's own columns.
#pragma once

#include "values/columns.hpp"

namespace traceevt {

/// After a column's name, this names what its addresses lead to.
inline constexpr const char* kSymbolSuffix = "_symbol";

/// A name for each column. It is the field's own, with `field_` before it for as long as that is taken: by `ts`, `cpu`,
/// `pid`, `comm`, `instance`, one of `own_columns`, the symbols of an address, or another field.
std::vector<std::string> flat_names(std::span<const Column> columns, std::span<const std::string> own_columns);

}  // namespace traceevt
