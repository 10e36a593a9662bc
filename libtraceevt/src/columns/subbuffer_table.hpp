#pragma once

#include "columns/table_builder.hpp"

namespace traceevt {

/// Fills one table, with a row for each sub-buffer and for each record in it.
std::unique_ptr<detail::TablePass> make_subbuffer_pass(const Trace& trace,
                                                       std::optional<std::vector<std::string>> columns,
                                                       Selection selection);

}  // namespace traceevt
