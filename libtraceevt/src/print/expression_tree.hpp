#pragma once

#include <traceevt/print_expression.hpp>

#include "print/environment.hpp"

namespace traceevt {

/// The format string of the type's own print format, and then each argument.
std::vector<PrintExpression> expressions_of(Environment& environment, const EventType& type);

}  // namespace traceevt
