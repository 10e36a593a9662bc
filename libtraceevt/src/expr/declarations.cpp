// The Parser's grammar of type names and variables.
#include "expr/parser.hpp"
#include "schema/c_types.hpp"

namespace traceevt {
namespace {

bool is_tag_keyword(std::string_view word) {
    return word == "struct" || word == "union" || word == "enum";
}

bool is_typeof(std::string_view word) {
    return word == "typeof" || word == "__typeof__" || word == "__typeof";
}

/// The variable that is set by assigning to a member which covers it whole.
const Node* whole_variable(const Node* target) {
    const Node* inner = target;
    while (inner->op == Op::Convert || inner->op == Op::ShiftRight || inner->op == Op::ShiftLeft) {
        if (inner->op == Op::ShiftRight && (*inner)[1].value != 64 - 8 * target->type.size) return nullptr;
        inner = inner->children[0];
    }
    return inner->op == Op::Variable && inner->type.size == target->type.size ? inner : nullptr;
}

}  // namespace

bool Parser::starts_type(std::size_t ahead) const {
    const std::string_view word = peek(ahead).text;
    if (peek(ahead).kind != Token::Kind::Name || word == "REC" || word == "__extension__") return false;
    if (variables_.contains(word)) return false;
    return word == "void" || word == "__auto_type" || is_tag_keyword(word) || is_typeof(word) || is_qualifier(word) ||
           integer_type(word, 8);
}

bool Parser::starts_cast() const {
    if (peek().text != "(" || peek(1).kind != Token::Kind::Name) return false;
    if (starts_type(1)) return true;
    if (peek(1).text == "REC" || variables_.contains(peek(1).text)) return false;
    // The file defines no typedefs, so an unknown one shows only in what follows it.
    if (peek(2).text == "*") return peek(3).text == ")" || peek(3).text == "*";
    if (peek(2).text != ")") return false;
    const Token& next = peek(3);
    if (next.kind != Token::Kind::Punctuation) return next.kind != Token::Kind::End;
    return next.text == "(" || next.text == "~" || next.text == "!" || next.text == "{" || peek(1).text.ends_with("_t");
}

CType Parser::base_type() {
    std::string words;
    std::optional<CType> type;
    while (peek().kind == Token::Kind::Name) {
        const std::string_view word = peek().text;
        if (is_qualifier(word) || is_integer_keyword(word)) {
            take();
            if (!is_qualifier(word)) words.append(word).append(" ");
            continue;
        }
        if (type || !words.empty()) break;
        take();
        if (is_tag_keyword(word)) {
            type = names_.tagged(word, take_name());
        } else if (is_typeof(word)) {
            const Nested nested{*this};
            expect("(");
            type = starts_type(0) ? type_name() : expression()->type;
            expect(")");
        } else if (const auto known = integer_type(word, builder_->abi().long_size)) {
            type = CType::integer(known->size, known->is_signed);
            type->is_bool = word == "bool" || word == "_Bool";
        } else {
            type = word == "void" ? kVoid : word == "__auto_type" ? CType{} : names_.typedef_named(word);
        }
    }
    if (type) return *type;
    const auto basic = integer_type(words, builder_->abi().long_size);
    if (!basic) throw SyntaxError("a type has no name");
    const bool plain_char = words == "char " && peek().text != "*";
    return CType::integer(basic->size, plain_char ? names_.char_is_signed() : basic->is_signed);
}

CType Parser::with_pointers(CType type) {
    while (peek().text == "*" || is_qualifier(peek().text)) {
        if (take().text == "*") type = builder_->pointer_to(type);
    }
    return type;
}

CType Parser::type_name() {
    return with_pointers(base_type());
}

const Node* Parser::declaration() {
    const CType base = base_type();
    Nodes initialisers;
    do {
        CType type = with_pointers(base);
        const std::string_view name = take_name();
        if (accept("[")) {
            if (peek().text != "]") expression();
            expect("]");
            type = builder_->array_of(type, 0);
        }
        const Node* value = accept("=") ? assignment() : builder_->unknown({});
        if (value->op == Op::List && type.kind == CType::Kind::Struct && value->children.size() == 1) {
            value = value->children[0];
        }
        if (value->op == Op::List) {
            variables_[name] = value;
            continue;
        }
        if (type.kind == CType::Kind::Unknown) type = value->type;
        const Node* variable =
            builder_->add({.op = Op::Variable, .type = type, .value = builder_->new_variable(), .reads_more = true});
        variables_[name] = variable;
        initialisers.push_back(assign(variable, value, true));
    } while (accept(","));
    expect(";");
    return builder_->add({.op = Op::Sequence, .type = kVoid, .children = std::move(initialisers)});
}

const Node* Parser::assign(const Node* target, const Node* value, bool as_statement) {
    // Nothing can read a member whose place is not known, so there is no need to set it.
    if (target->is_unknown()) return as_statement ? builder_->nothing() : target;
    const Node* variable = whole_variable(target);
    if (variable == nullptr) throw SyntaxError("only a variable can be assigned to");
    return builder_->add({.op = Op::Assign,
                          .type = as_statement ? kVoid : target->type,
                          .children = {builder_->convert(value, target->type)},
                          .value = variable->value,
                          .reads_more = true});
}

}  // namespace traceevt
