// Writing to a trace_seq from C++.
#pragma once

#include <traceevent/trace-seq.h>

#include <string_view>

namespace traceevt::compat {

/// Returns the characters added: all or none.
int append(trace_seq& sequence, std::string_view text) noexcept;

}  // namespace traceevt::compat
