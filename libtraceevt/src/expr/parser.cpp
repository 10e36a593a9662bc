// The Parser's walk over tokens.
#include "expr/parser.hpp"

#include <fmt/core.h>

#include "base/limits.hpp"
#include "base/strings.hpp"

namespace traceevt {
namespace {

std::string shown(const Token& token) {
    if (token.kind == Token::Kind::End) return "the end";
    if (token.kind == Token::Kind::Bad && token.text.starts_with('"')) return "a string with no closing quote";
    return fmt::format("'{}'", token.text.substr(0, 40));
}

}  // namespace

Parser::Nested::Nested(Parser& parser) : nesting_(&parser.nesting_) {
    if (*nesting_ == limits::kNesting) {
        throw SyntaxError(fmt::format("it nests deeper than the limit of {}", limits::kNesting));
    }
    // A short call of a kernel function can stand for thousands of nodes, so the format's size is no bound on memory.
    if (parser.builder_->node_count() > limits::kExpressionNodes) {
        throw SyntaxError("the print format is past the limit of its size");
    }
    ++*nesting_;
}

const Node* Parser::parse(Tokens tokens, Variables given) {
    rest_ = tokens;
    open_switches_ = 0;
    variables_ = std::move(given);
    try {
        const Node* node = assignment();
        if (!rest_.empty()) throw SyntaxError("unexpected " + shown(peek()));
        return with_fields_noted(node, tokens);
    } catch (const SyntaxError& error) {
        return with_fields_noted(builder_->unknown(error.what()), tokens);
    }
}

const Node* Parser::with_fields_noted(const Node* argument, Tokens source) {
    std::vector<const Field*> fields;
    for (std::size_t i = 2; i < source.size() && fields.size() < limits::kRawValues; ++i) {
        const std::string_view before = source[i - 2].text;
        const bool is_member = source[i - 1].text == "->" && (before == "REC" || before == "__entry" || before == ")");
        const bool is_bare =
            source[i - 1].text == "(" && (before.starts_with("__get_") || before == "__print_dynamic_array");
        if (!is_member && !is_bare) continue;
        std::string_view name = source[i].text;
        take_prefix(name, "__data_loc_");
        const Field* field = type_->find_field(name);
        if (field != nullptr && std::ranges::count(fields, field) == 0) fields.push_back(field);
    }
    if (!fields.empty()) builder_->note_fields(argument, std::move(fields));
    return argument;
}

const Token& Parser::peek(std::size_t ahead) const {
    static constexpr Token kEnd;
    return ahead < rest_.size() ? rest_[ahead] : kEnd;
}

const Token& Parser::take() {
    const Token& token = peek();
    if (token.kind == Token::Kind::End || token.kind == Token::Kind::Bad)
        throw SyntaxError("unexpected " + shown(token));
    rest_ = rest_.subspan(1);
    return token;
}

bool Parser::accept(std::string_view text) {
    if (peek().text != text) return false;
    take();
    return true;
}

void Parser::expect(std::string_view text) {
    if (!accept(text)) throw SyntaxError(fmt::format("expected '{}' before {}", text, shown(peek())));
}

std::string_view Parser::take_name() {
    if (peek().kind != Token::Kind::Name) throw SyntaxError("unexpected " + shown(peek()));
    return take().text;
}

}  // namespace traceevt
