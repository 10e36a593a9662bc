#pragma once

#include <traceevent/event-parse.h>

#include <deque>
#include <traceevt/print_expression.hpp>

namespace traceevt::compat {

/// The memory behind one event's `print_fmt`.
class PrintTree {
public:
    /// Fills that in, and marks the fields that are shown by tables of names.
    PrintTree(tep_event& event, const std::vector<PrintExpression>& expressions);

private:
    char* keep(std::string text) { return texts_.emplace_back(std::move(text)).data(); }
    tep_print_arg* add(tep_print_arg_type type);
    tep_print_arg* add(const PrintExpression& expression);
    tep_print_arg* add_list(std::span<const PrintExpression> expressions);
    tep_print_arg* add_operator(const std::string& text, tep_print_arg* left, tep_print_arg* right);
    tep_print_arg* add_call(const PrintExpression& call);
    tep_print_arg* add_field_call(std::string_view name, tep_format_field* field);
    tep_print_arg* add_table(const PrintExpression& value, const PrintExpression* separator,
                             std::span<const PrintExpression> rows);
    /// The first that it reads. Null if there is none.
    [[nodiscard]] tep_format_field* field_in(const PrintExpression& expression) const;

    tep_event* event_;
    std::deque<tep_print_arg> arguments_;
    std::deque<tep_print_flag_sym> rows_;
    std::deque<std::string> texts_;
};

}  // namespace traceevt::compat
