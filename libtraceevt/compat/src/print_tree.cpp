#include "print_tree.hpp"

#include "handle.hpp"

namespace traceevt::compat {
namespace {

using Kind = PrintExpression::Kind;

const PrintExpression& without_casts(const PrintExpression& expression) {
    const PrintExpression* inner = &expression;
    while (inner->kind == Kind::Cast) inner = inner->operands.data();
    return *inner;
}

std::string with_escapes(std::string_view text) {
    std::string escaped;
    for (const char c : text) {
        const std::size_t special = std::string_view{"\n\t\"\\"}.find(c);
        if (special != std::string_view::npos) escaped += '\\';
        escaped += special == std::string_view::npos ? c : "nt\"\\"[special];
    }
    return escaped;
}

}  // namespace

PrintTree::PrintTree(tep_event& event, const std::vector<PrintExpression>& expressions) : event_(&event) {
    const bool has_format = !expressions.empty() && expressions[0].kind == Kind::Text;
    event.print_fmt.format = keep(has_format ? with_escapes(expressions[0].text) : "");
    if (has_format) event.print_fmt.args = add_list(std::span{expressions}.subspan(1));
}

tep_format_field* PrintTree::field_in(const PrintExpression& expression) const {
    if (expression.field != nullptr) return tep_find_any_field(event_, expression.field->name.c_str());
    for (const PrintExpression& operand : expression.operands) {
        if (tep_format_field* field = field_in(operand)) return field;
    }
    return nullptr;
}

tep_print_arg* PrintTree::add(tep_print_arg_type type) {
    tep_print_arg& argument = arguments_.emplace_back();
    std::memset(&argument, 0, sizeof argument);
    argument.type = type;
    return &argument;
}

tep_print_arg* PrintTree::add_list(std::span<const PrintExpression> expressions) {
    tep_print_arg* first = nullptr;
    tep_print_arg** link = &first;
    for (const PrintExpression& expression : expressions) {
        *link = add(expression);
        link = &(*link)->next;
    }
    return first;
}

tep_print_arg* PrintTree::add_operator(const std::string& text, tep_print_arg* left, tep_print_arg* right) {
    tep_print_arg* argument = add(TEP_PRINT_OP);
    argument->op = {keep(text), 0, left, right};
    return argument;
}

tep_print_arg* PrintTree::add(const PrintExpression& expression) {
    const std::vector<PrintExpression>& operands = expression.operands;
    tep_print_arg* argument = nullptr;
    switch (expression.kind) {
        case Kind::Number:
        case Kind::Text:
            argument = add(TEP_PRINT_ATOM);
            argument->atom = {
                keep(expression.kind == Kind::Text ? with_escapes(expression.text) : std::to_string(expression.value))};
            return argument;
        case Kind::Field:
            // `__get_str` and its like leave only the field.
            if (expression.field->storage == Field::Storage::Dynamic ||
                expression.field->storage == Field::Storage::Relative)
                return add_field_call(expression.field->kind == Field::Kind::String ? "str" : "dynamic_array",
                                      field_in(expression));
            argument = add(TEP_PRINT_FIELD);
            argument->field = {keep(expression.field->name), field_in(expression)};
            return argument;
        case Kind::Cast:
            argument = add(TEP_PRINT_TYPE);
            argument->typecast = {keep(expression.text), add(operands[0])};
            return argument;
        case Kind::Operator:
            if (operands.size() == 1) return add_operator(expression.text, add(TEP_PRINT_NULL), add(operands[0]));
            argument = add(operands[0]);
            if (operands.size() == 2) return add_operator(expression.text, argument, add(operands[1]));
            return add_operator("?", argument, add_operator(":", add(operands[1]), add(operands[2])));
        case Kind::Call: return add_call(expression);
        default: return add(TEP_PRINT_NULL);
    }
}

tep_print_arg* PrintTree::add_table(const PrintExpression& value, const PrintExpression* separator,
                                    std::span<const PrintExpression> rows) {
    tep_print_flag_sym* first = nullptr;
    tep_print_flag_sym** link = &first;
    for (const PrintExpression& row : rows) {
        // A null name ends the table.
        if (row.operands.size() < 2 || without_casts(row.operands[1]).kind != Kind::Text) break;
        const PrintExpression& key = row.operands[0];
        *link = &rows_.emplace_back(tep_print_flag_sym{nullptr,
                                                       keep(key.kind == Kind::Number ? std::to_string(key.value) : "?"),
                                                       keep(without_casts(row.operands[1]).text)});
        link = &(*link)->next;
    }
    if (tep_format_field* field = field_in(value))
        field->flags |= separator != nullptr ? TEP_FIELD_IS_FLAG : TEP_FIELD_IS_SYMBOLIC;
    tep_print_arg* argument = add(separator != nullptr ? TEP_PRINT_FLAGS : TEP_PRINT_SYMBOL);
    if (separator != nullptr) {
        argument->flags = {add(value), keep(separator->text), first};
    } else {
        argument->symbol = {add(value), first};
    }
    return argument;
}

/// `name` is what follows `__get_` or `__get_rel_`.
tep_print_arg* PrintTree::add_field_call(std::string_view name, tep_format_field* field) {
    tep_print_arg* argument = add(TEP_PRINT_STRING);
    if (name == "str") {
        argument->string = {field->name, field->offset, field};
    } else if (name == "bitmask" || name == "cpumask") {
        argument->type = name == "bitmask" ? TEP_PRINT_BITMASK : TEP_PRINT_CPUMASK;
        argument->bitmask = {field->name, field->offset, field};
    } else if (name == "stacktrace") {
        argument->type = TEP_PRINT_STACKTRACE;
        argument->stacktrace = {field->name, field};
    } else {
        argument->type = name.ends_with("_len") ? TEP_PRINT_DYNAMIC_ARRAY_LEN : TEP_PRINT_DYNAMIC_ARRAY;
        argument->dynarray = {field, nullptr};
    }
    return argument;
}

tep_print_arg* PrintTree::add_call(const PrintExpression& call) {
    const std::string_view name = call.text;
    const std::span operands{call.operands};
    const std::size_t count = operands.size();
    if (name.starts_with("__print_symbolic") && count >= 1) return add_table(operands[0], nullptr, operands.subspan(1));
    if (name.starts_with("__print_flags") && count >= 2)
        return add_table(operands[0], &operands[1], operands.subspan(2));
    if (name.starts_with("trace_print_symbols_seq") && count >= 3)
        return add_table(operands[1], nullptr, operands[2].operands);
    if (name.starts_with("trace_print_flags_seq") && count >= 4)
        return add_table(operands[2], &operands[1], operands[3].operands);
    if (tep_format_field* field = field_in(call); field != nullptr && name.starts_with("__get_"))
        return add_field_call(name.substr(name.starts_with("__get_rel_") ? 10 : 6), field);
    tep_print_arg* argument = add(TEP_PRINT_FUNC);
    if ((name == "__print_hex" || name == "__print_hex_str") && count == 2) {
        argument->type = name == "__print_hex" ? TEP_PRINT_HEX : TEP_PRINT_HEX_STR;
        argument->hex = {add(operands[0]), add(operands[1])};
    } else if (name == "__print_array" && count == 3) {
        argument->type = TEP_PRINT_INT_ARRAY;
        argument->int_array = {add(operands[0]), add(operands[1]), add(operands[2])};
    } else {
        argument->func = {nullptr, add_list(operands)};
    }
    return argument;
}

void add_print_tree(ParsedEvent& event) {
    Kernel& kernel = event.tep->kernel;
    const std::scoped_lock lock{kernel.mutex()};
    if (event.has_tree) return;
    or_else(false, [&] {
        event.tree = std::make_unique<PrintTree>(event, kernel.expressions(*event.type));
        return true;
    });
    event.has_tree.store(true, std::memory_order_release);
}

}  // namespace traceevt::compat
