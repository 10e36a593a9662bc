#pragma once

#include "columns/array_builder.hpp"

namespace traceevt {

/// Moves the builders' rows into memory of their own, and leaves the builders empty.
std::vector<TableColumn> finish_columns(std::span<ArrayBuilder* const> builders);

}  // namespace traceevt
