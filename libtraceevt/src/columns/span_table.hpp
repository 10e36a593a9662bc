#pragma once

#include "columns/table_builder.hpp"

namespace traceevt {

/// Fills one table, with a row for each span.
std::unique_ptr<detail::TablePass> make_span_pass(const Trace& trace, const TableRequest& request,
                                                  const Selection& selection);

}  // namespace traceevt
