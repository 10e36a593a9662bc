#pragma once

#include "print/function_arguments.hpp"
#include "report/setup.hpp"

namespace traceevt {

/// A function graph line from its duration on, in either layout. One to a thread and Environment.
class GraphText {
public:
    GraphText(Environment& environment, const GraphFields& graph, const GraphOptions& options);

    void write_entry(TextBuffer& out, const Record& record, const GraphFields::Kind& kind);
    /// With `names_function` the brace gets a comment, whatever the options are.
    void write_exit(TextBuffer& out, const Record& record, bool names_function);
    /// The duration's column, empty, and the indentation.
    void write_blank(TextBuffer& out, std::size_t depth) const;

private:
    void write_duration(TextBuffer& out, std::uint64_t duration, std::size_t depth) const;
    void write_call(TextBuffer& out, const Record& record, const GraphFields::Kind& kind);
    [[gnu::noinline]] void spell_call(TextBuffer& out, const Record& record, const GraphFields::Kind& kind,
                                      bool recorded);
    [[gnu::noinline]] void write_result(TextBuffer& out, const std::byte* exit) const;
    [[gnu::noinline]] void write_depth(TextBuffer& out, std::size_t depth) const;
    [[gnu::noinline]] void write_kernel_comment(TextBuffer& out, std::optional<std::uint64_t> function,
                                                std::optional<std::uint64_t> caller, const std::byte* exit);

    Environment* environment_;
    const GraphFields* graph_;
    GraphOptions options_;
    bool as_kernel_;
    bool shows_results_;
    bool has_asked_for_tables_ = false;
    ArgumentPrinter arguments_;
    std::uint32_t calls_owner_;
};

}  // namespace traceevt
