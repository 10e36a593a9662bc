#include "spans/call_stacks.hpp"

#include <fmt/core.h>

#include "names/code_files.hpp"

namespace traceevt {

std::string function_name(std::uint64_t function, const Environment& environment) {
    if (const std::optional<Symbol> symbol = environment.symbol(function)) return std::string{symbol->name};
    if (const std::optional<CodePlace> place = environment.catalog().code_place(function))
        return fmt::format("[{}]", place->file.substr(place->file.rfind('/') + 1));
    if (code_key::is_nowhere(function)) function -= code_key::kNowhere;
    return function == 0 ? "?" : fmt::format("{:#x}", function);
}

CallStacks::Stack& CallStacks::find_stack(std::int32_t pid, std::uint16_t lane_index, const Lane& lane) {
    const std::size_t count = stacks_.size();
    Stack& stack = stacks_[task_key(pid, lane_index, lane)];
    if (stacks_.size() != count) stack.index = count;
    stack.pid = pid;
    return stack;
}

/// Callers that were entered before the trace began get frames that are not known.
void CallStacks::deepen(Stack& stack, std::size_t depth) {
    if (depth >= stack.frames.size()) stack.frames.resize(depth + 1);
    for (; stack.depth < depth; ++stack.depth) stack.frames[stack.depth] = {};
}

}  // namespace traceevt
