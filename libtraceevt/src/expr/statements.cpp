// The Parser's grammar of what stands inside `({ ... })`. There are no loops, so evaluation always ends.
#include "expr/parser.hpp"

namespace traceevt {
namespace {

bool does_nothing(const Node* node) {
    return node->is_constant() || (node->op == Op::Sequence && std::ranges::all_of(node->children, does_nothing));
}

}  // namespace

const Node* Parser::block() {
    const Nested nested{*this};
    const auto outer_variables = variables_;
    expect("{");
    Nodes statements;
    while (!accept("}")) statements.push_back(statement());
    variables_ = outer_variables;
    if (statements.empty()) return builder_->nothing();
    const Node* last = statements.back();
    if (last->is_unknown() || std::all_of(statements.begin(), statements.end() - 1, does_nothing)) return last;
    return builder_->add({.op = Op::Sequence, .type = last->type, .children = std::move(statements)});
}

const Node* Parser::parenthesized() {
    expect("(");
    const Node* inner = expression();
    expect(")");
    return inner;
}

const Node* Parser::statement() {
    const Nested nested{*this};
    if (peek().text == "{") return block();
    if (accept(";")) return builder_->nothing();
    if (accept("if")) return if_statement();
    if (accept("switch")) return switch_statement();
    if (open_switches_ > 0 && accept("break")) {
        expect(";");
        return builder_->add({.op = Op::Break, .type = kVoid});
    }
    if (accept("do")) {
        const Node* body = statement();
        expect("while");
        const Node* again = parenthesized();
        if (!again->is_constant() || again->value != 0) throw SyntaxError("a loop cannot be evaluated");
        return body;
    }
    if (accept("extern") || accept("_Static_assert")) {
        while (!accept(";")) take();
        return builder_->nothing();
    }
    if (starts_type(0) || (peek().kind == Token::Kind::Name && peek(1).kind == Token::Kind::Name)) return declaration();
    const Node* value = expression();
    expect(";");
    return value;
}

const Node* Parser::if_statement() {
    const Node* condition = parenthesized();
    const Node* yes = statement();
    const Node* no = accept("else") ? statement() : builder_->nothing();
    // The kernel's compile-time checks come to this, whatever their condition is.
    if (does_nothing(yes) && does_nothing(no)) return builder_->nothing();
    return builder_->add({.op = Op::Conditional, .type = kVoid, .children = {condition, yes, no}});
}

const Node* Parser::switch_statement() {
    Nodes parts{builder_->promote(parenthesized())};
    expect("{");
    ++open_switches_;
    while (!accept("}")) {
        if (peek().text == "case" || peek().text == "default") {
            Nodes label = take().text == "case" ? Nodes{binary(1)} : Nodes{};
            expect(":");
            parts.push_back(builder_->add({.op = Op::Case, .type = kVoid, .children = std::move(label)}));
        } else {
            parts.push_back(statement());
        }
    }
    --open_switches_;
    return builder_->add({.op = Op::Switch, .type = kVoid, .children = std::move(parts)});
}

}  // namespace traceevt
