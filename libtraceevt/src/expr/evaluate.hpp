#pragma once

#include "expr/node.hpp"

namespace traceevt {

/// Sets `context.failed` if the value is not known. Every read of the record is checked.
[[gnu::noinline]] Value evaluate(const Node& node, Context& context);

/// Where the next text in the scratch space will start.
Value scratch_position(Context& context);
/// Adds text to the scratch space. Past its end the text is dropped, as in the kernel.
void append_to_scratch(Context& context, std::string_view text);

}  // namespace traceevt
