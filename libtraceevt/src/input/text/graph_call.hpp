// The columns that function graphs end with, in the kernel's layout and in trace-cmd's: `duration | call`.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace traceevt::text {

struct GraphCall {
    enum class Kind : std::uint8_t { Entry, Leaf, Exit, Comment };

    Kind kind = Kind::Entry;
    std::uint32_t depth = 0;
    /// In nanoseconds.
    std::uint64_t duration = 0;
    /// Empty for an exit that does not name it.
    std::string_view function;
    /// What stands in the parentheses, or in the comment.
    std::string_view inner;
    std::optional<std::uint64_t> result;
};

std::optional<GraphCall> read_graph_call(std::string_view text);

}  // namespace traceevt::text
