// Hands columns to a consumer, who owns them from then on and may release them from any thread.
#pragma once

#include "array_builder.hpp"

namespace traceevt::python {

ArrowSchema export_schema(std::span<const ArrayBuilder* const> columns);
ArrowArray export_batch(std::span<const ArrayBuilder* const> columns, std::size_t rows);

}  // namespace traceevt::python
