// The Parser's grammar of expressions.
#include <array>

#include "expr/parser.hpp"

namespace traceevt {

std::optional<std::pair<Op, int>> binary_operator(std::string_view text) {
    struct Entry {
        std::string_view text;
        Op op;
        int precedence;
    };
    // clang-format off
    static constexpr std::array<Entry, 18> kOperators{{
        {"|", Op::Or, 3}, {"<<", Op::ShiftLeft, 8}, {"&", Op::And, 5}, {"+", Op::Add, 9}, {"-", Op::Subtract, 9},
        {"||", Op::LogicalOr, 1}, {"&&", Op::LogicalAnd, 2}, {"^", Op::Xor, 4}, {"==", Op::Equal, 6},
        {"!=", Op::NotEqual, 6}, {"<", Op::Less, 7}, {"<=", Op::LessEqual, 7}, {">", Op::Greater, 7},
        {">=", Op::GreaterEqual, 7}, {">>", Op::ShiftRight, 8}, {"*", Op::Multiply, 10}, {"/", Op::Divide, 10},
        {"%", Op::Remainder, 10},
    }};
    // clang-format on
    if (text.empty() || text == ")" || text == ",") return std::nullopt;
    for (const Entry& entry : kOperators) {
        if (entry.text == text) return std::pair{entry.op, entry.precedence};
    }
    return std::nullopt;
}

const Node* Parser::expression() {
    Nodes parts{assignment()};
    while (accept(",")) parts.push_back(assignment());
    if (parts.size() == 1) return parts[0];
    const CType type = parts.back()->type;
    return builder_->add({.op = Op::Sequence, .type = type, .children = std::move(parts)});
}

const Node* Parser::assignment() {
    const Node* target = conditional();
    const std::string_view text = peek().text;
    if (peek().kind != Token::Kind::Punctuation || !text.ends_with('=')) return target;
    const Nested nested{*this};
    take();
    const Node* value = assignment();
    if (const auto compound = binary_operator(text.substr(0, text.size() - 1))) {
        value = builder_->binary(compound->first, target, value);
    }
    return assign(target, value, peek().text == ";" && peek(1).text != "}");
}

const Node* Parser::conditional() {
    const Node* condition = binary(1);
    if (!accept("?")) return condition;
    const Nested nested{*this};
    if (accept(":")) return builder_->or_else(condition, conditional());
    const Node* yes = expression();
    expect(":");
    return builder_->conditional(condition, yes, conditional());
}

const Node* Parser::binary(int lowest_precedence) {
    const Node* left = unary();
    for (auto found = binary_operator(peek().text); found && found->second >= lowest_precedence;
         found = binary_operator(peek().text)) {
        take();
        left = builder_->binary(found->first, left, binary(found->second + 1));
    }
    return left;
}

const Node* Parser::unary() {
    const Nested nested{*this};
    if (starts_cast()) {
        take();
        const CType type = type_name();
        expect(")");
        if (peek().text != "{") return builder_->convert(unary(), type);
        const Node* list = brace_list();
        // A compound literal of one number is that number, also where ktime_t was a union.
        if (list->children.size() != 1) return postfix(list);
        return postfix(type.is_integer() ? builder_->convert(list->children[0], type) : list->children[0]);
    }
    if (peek().kind == Token::Kind::Punctuation && peek().text != "(") {
        if (accept("+")) return builder_->promote(unary());
        if (accept("-")) return builder_->binary(Op::Subtract, builder_->constant(0), unary());
        if (accept("~")) return builder_->binary(Op::Xor, unary(), builder_->constant(UINT64_MAX));
        if (accept("!")) return builder_->conditional(unary(), builder_->constant(0), builder_->constant(1));
        if (accept("*")) return builder_->dereference(unary());
        if (accept("&")) return builder_->address_of(unary());
    }
    if (accept("__extension__")) return unary();
    if (accept("sizeof")) return size_of();
    return postfix(primary());
}

const Node* Parser::size_of() {
    CType type;
    const bool lone_name = peek().text == "(" && peek(1).kind == Token::Kind::Name && peek(2).text == ")" &&
                           !variables_.contains(peek(1).text);
    if (lone_name || starts_cast()) {
        take();
        type = type_name();
        expect(")");
    } else {
        type = unary()->type;
    }
    if (type.size == 0) return builder_->unknown("the size of a type is not in the file");
    return builder_->constant(type.size, builder_->unsigned_long());
}

const Node* Parser::postfix(const Node* operand) {
    while (true) {
        if (accept("[")) {
            operand = builder_->index(operand, expression());
            expect("]");
        } else if (accept("->")) {
            operand = operand->op == Op::Record ? record_field()
                                                : builder_->member(builder_->dereference(operand), take_name());
        } else if (accept(".")) {
            operand = builder_->member(operand, take_name());
        } else {
            return operand;
        }
    }
}

const Node* Parser::record_field() {
    std::string name{take_name()};
    while (type_->find_field(name) == nullptr && peek().text == "." && name.size() < 256) {
        take();
        name.append(".").append(take_name());
    }
    if (name == "ent.pid") name = "common_pid";
    if (const Field* field = type_->find_field(name)) {
        if (peek().text != "." || (field->is_number() && peek(1).text == "tv64")) return builder_->field(*field);
        const std::string_view declared = field->type;
        const std::size_t space = declared.find(' ');
        const CType whole = space == std::string_view::npos
                                ? names_.typedef_named(declared)
                                : names_.tagged(declared.substr(0, space), declared.substr(space + 1));
        return builder_->add({.op = Op::Sequence, .type = whole, .children = {builder_->field_bytes(*field)}});
    }
    // Some formats hold the expansion of __get_str, which reads the location word itself.
    constexpr std::string_view kLocation = "__data_loc_";
    if (const Field* field = name.starts_with(kLocation) ? type_->find_field(name.substr(kLocation.size())) : nullptr) {
        return builder_->field(builder_->keep({.offset = field->offset, .size = field->size < 4 ? 2U : 4U}));
    }
    return builder_->unknown("there is no field '" + name + "'");
}

const Node* Parser::primary() {
    if (peek().text == "{") return brace_list();
    if (accept("(")) {
        const Node* inner = peek().text == "{" ? block() : expression();
        expect(")");
        return inner;
    }
    if (peek().kind == Token::Kind::Number) {
        const Token& number = take();
        return builder_->constant(number.value, number.type);
    }
    if (peek().kind == Token::Kind::String) {
        std::string text;
        while (peek().kind == Token::Kind::String) text += unquoted(take().text);
        return builder_->string(std::move(text));
    }
    const std::string_view name = take_name();
    return accept("(") ? call(name) : named(name);
}

const Node* Parser::named(std::string_view name) {
    if (const auto variable = variables_.find(name); variable != variables_.end()) return variable->second;
    if (name == "REC" || name == "__entry") {
        return builder_->add({.op = Op::Record, .type = builder_->pointer_to({}), .reads_more = true});
    }
    if (name == "p") return builder_->nothing();  // The kernel's scratch space, handed to helpers.
    return names_.value(name);
}

/// The macros that start with `__get_` take a field's bare name.
const Node* Parser::field_argument() {
    const Field* field = type_->find_field(take().text);
    if (field->storage == Field::Storage::Inline || !accept("[")) return builder_->field_bytes(*field);
    // A probe's array of strings is a row of location words.
    const std::uint64_t index = take().value;
    expect("]");
    if (index >= field->size / 4) return builder_->unknown("an index lies outside '" + field->name + "'");
    return builder_->field_bytes(builder_->keep(field->string(static_cast<std::size_t>(index))));
}

const Node* Parser::call(std::string_view name) {
    if (name == "__builtin_types_compatible_p") {
        const CType a = type_name();
        expect(",");
        const CType b = type_name();
        expect(")");
        return builder_->constant(a.kind == b.kind && a.size == b.size && a.is_signed == b.is_signed ? 1 : 0);
    }
    const bool takes_field = name.starts_with("__get_") || name == "__print_dynamic_array";
    Nodes arguments;
    while (!accept(")")) {
        const bool bare = arguments.empty() && takes_field && type_->find_field(peek().text) != nullptr;
        const Tokens start = rest_;
        const Node* argument = bare ? field_argument() : assignment();
        // A format inside the format shows each of its own arguments.
        if (name.ends_with("printf")) with_fields_noted(argument, start.first(start.size() - rest_.size()));
        arguments.push_back(argument);
        if (peek().text != ")") expect(",");
    }
    if (const Node* known = functions_(name, arguments)) return known;
    std::erase_if(arguments, [](const Node* node) { return node->is_constant() || !node->type.is_integer(); });
    return builder_->unknown("the kernel function '" + std::string{name} + "' is not known", std::move(arguments));
}

const Node* Parser::brace_list() {
    const Nested nested{*this};
    expect("{");
    Nodes items;
    while (!accept("}")) {
        if (accept(".")) {
            take_name();
            expect("=");
        }
        items.push_back(assignment());
        if (peek().text != "}") expect(",");
    }
    return builder_->add({.op = Op::List, .children = std::move(items)});
}

}  // namespace traceevt
