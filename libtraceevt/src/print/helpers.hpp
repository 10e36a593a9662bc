// The functions and macros that print formats call.
#pragma once

#include "expr/evaluate.hpp"
#include "expr/parser.hpp"
#include "print/environment.hpp"

namespace traceevt {

struct HelperCall;

/// Null if there is no such helper.
const Node* call_helper(const HelperCall& call);
/// A Parser that knows all helpers.
Parser make_parser(Environment& environment, const EventType& type, Builder& builder);

/// One call in a print format, while it is compiled.
struct HelperCall {
    std::string_view name;
    const Nodes& arguments;
    Builder& builder;
    Environment& environment;
    const EventType& type;

    static constexpr std::size_t kMostValues = 8;
    using Values = std::span<const Value>;

    [[nodiscard]] bool is(std::string_view wanted, std::size_t count) const {
        return arguments.size() == count && name == wanted;
    }
    [[nodiscard]] const Node* operator[](std::size_t index) const { return arguments[index]; }

    /// A call whose arguments are all evaluated first. `write` gives false if the text is not known.
    const Node* text(std::function<bool(Values, TextBuffer&)> write) const;
    const Node* number(const CType& result, std::function<std::optional<std::uint64_t>(Values)> compute) const;
};

// Each of these gives null if the call is not one of its own.

/// The compiler's built-in functions.
const Node* call_builtin(const HelperCall& call);
/// The tracing macros `__get_*` and `__print_*`, and `trace_seq_*`.
const Node* call_trace_macro(const HelperCall& call);
/// `__print_flags`, `__print_symbolic` and their kin.
const Node* call_name_table(const HelperCall& call);
/// Kernel functions that need nothing but their arguments.
const Node* call_kernel_function(const HelperCall& call);
/// Those of drivers, which `decoders/` states as data.
const Node* call_decoder(const HelperCall& call);
/// Our own, for the formats that stand in for the kernel's printing code and for trace-cmd's plugins.
const Node* call_tracer_helper(const HelperCall& call);

}  // namespace traceevt
