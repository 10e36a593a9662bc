#include "print/expression_tree.hpp"

#include <fmt/core.h>

#include "print/helpers.hpp"

namespace traceevt {
namespace {

/// Empty for a node that is no operator of C.
std::string_view operator_text(Op op) {
    static constexpr std::array<std::string_view, 19> kFromAdd{"+",  "-",  "*", "/",  "%", "<<", ">>", "&",  "|", "^",
                                                               "==", "!=", "<", "<=", ">", ">=", "&&", "||", "?"};
    const auto index = static_cast<std::size_t>(op) - static_cast<std::size_t>(Op::Add);
    if (op == Op::Advance) return "+";
    if (op == Op::Dereference) return "*";
    return index < kFromAdd.size() ? kFromAdd[index] : "";
}

std::string type_text(const CType& type) {
    if (!type.is_integer()) return "void *";
    return type.is_bool ? "bool" : fmt::format("{}{}", type.is_signed ? 's' : 'u', 8 * type.size);
}

class ExpressionTree {
public:
    /// A helper is compiled to a function, so its name and arguments are noted as it is called.
    const Node* note_call(std::string_view name, const Nodes& arguments, const Node* result) {
        if (result != nullptr && !result->is_constant() && std::ranges::count(arguments, result) == 0)
            calls_.try_emplace(result, std::string{name}, arguments);
        return result;
    }

    PrintExpression of(const Node& node) {
        using Kind = PrintExpression::Kind;
        // A table can share its rows with many calls.
        if (++size_ > kMostNodes) return {};
        // The result can be a part of an argument, which is then no call.
        if (auto call = calls_.extract(&node)) {
            PrintExpression result = with_operands({Kind::Call, call.mapped().first}, call.mapped().second);
            calls_.insert(std::move(call));
            return result;
        }
        if (node.is_constant()) return {.kind = Kind::Number, .value = node.value};
        if (node.op == Op::String) return {Kind::Text, node.text};
        if ((node.op == Op::Load || node.op == Op::Bytes) && node.field != nullptr)
            return {.kind = Kind::Field, .field = node.field};
        if (node.op == Op::List) return with_operands({Kind::List}, node.children);
        if (node.op == Op::Convert) return with_operands({Kind::Cast, type_text(node.type)}, node.children);
        const std::string_view text = operator_text(node.op);
        return text.empty() ? PrintExpression{} : with_operands({Kind::Operator, std::string{text}}, node.children);
    }

private:
    static constexpr std::size_t kMostNodes = 1U << 16;

    PrintExpression with_operands(PrintExpression result, const Nodes& operands) {
        result.operands.reserve(operands.size());
        for (const Node* operand : operands) result.operands.push_back(of(*operand));
        return result;
    }

    std::map<const Node*, std::pair<std::string, Nodes>> calls_;
    std::size_t size_ = 0;
};

}  // namespace

std::vector<PrintExpression> expressions_of(Environment& environment, const EventType& type) {
    Builder builder{environment.abi()};
    ExpressionTree tree;
    Parser parser{environment.catalog(), type, builder, [&](std::string_view name, const Nodes& arguments) {
                      return tree.note_call(name, arguments,
                                            call_helper({name, arguments, builder, environment, type}));
                  }};
    const std::vector<Token> tokens = tokenize(type.print_format(), environment.abi());
    std::vector<PrintExpression> expressions;
    for (const Tokens argument : split_arguments(tokens)) expressions.push_back(tree.of(*parser.parse(argument)));
    return expressions;
}

}  // namespace traceevt
