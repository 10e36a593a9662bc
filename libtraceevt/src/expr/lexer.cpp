#include "expr/lexer.hpp"

#include <array>

#include "base/strings.hpp"

namespace traceevt {
namespace {

/// The first of C's types that holds the value, given the suffix and the base.
CType constant_type(std::uint64_t value, std::string_view suffix, bool decimal, Abi abi) {
    const bool is_unsigned = suffix.contains('u');
    const std::uint32_t least = suffix.contains("ll") ? 8 : suffix.contains('l') ? abi.long_size : 4;
    if (least == 4 && value <= INT32_MAX) return CType::integer(4, !is_unsigned);
    if (least == 4 && value <= UINT32_MAX && (is_unsigned || !decimal)) return CType::integer(4, false);
    return CType::integer(8, !is_unsigned && value <= INT64_MAX);
}

Token number(std::string_view text, Abi abi) {
    const std::size_t digits = text.find_last_not_of("uUlL") + 1;
    const auto value = parse_c_integer(text.substr(0, digits));
    if (!value) return {Token::Kind::Bad, text};
    return {Token::Kind::Number, text, *value,
            constant_type(*value, lower_case(text.substr(digits)), text[0] != '0', abi)};
}

Token in_quotes(std::string_view rest) {
    std::size_t end = 1;
    while (end < rest.size() && rest[end] != rest[0]) end += rest[end] == '\\' ? 2U : 1U;
    if (end >= rest.size()) return {Token::Kind::Bad, rest};
    const std::string_view text = rest.substr(0, end + 1);
    if (rest[0] == '"') return {Token::Kind::String, text};
    const std::string character = unquoted(text);
    if (character.size() != 1) return {Token::Kind::Bad, text};
    return {Token::Kind::Number, text, static_cast<unsigned char>(character[0]), kInt};
}

Token next_token(std::string_view rest, Abi abi) {
    if (rest[0] == '"' || rest[0] == '\'') return in_quotes(rest);
    if (is_word_char(rest[0])) {
        const std::string_view word{rest.begin(), std::ranges::find_if_not(rest, is_word_char)};
        return is_digit(rest[0]) ? number(word, abi) : Token{Token::Kind::Name, word};
    }
    static constexpr std::array<std::string_view, 21> kLong{
        "<<=", ">>=", "->", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||",
        "+=",  "-=",  "*=", "/=", "%=", "&=", "|=", "^=", "++", "--"};
    if (rest.size() > 1 && !std::string_view{"(),{}"}.contains(rest.substr(0, 1))) {
        for (const std::string_view mark : kLong) {
            if (rest.starts_with(mark)) return {Token::Kind::Punctuation, rest.substr(0, mark.size())};
        }
    }
    return {Token::Kind::Punctuation, rest.substr(0, 1)};
}

int bracket_step(const Token& token) {
    if (token.kind != Token::Kind::Punctuation) return 0;
    const char c = token.text[0];
    return static_cast<int>(c == '(' || c == '[' || c == '{') - static_cast<int>(c == ')' || c == ']' || c == '}');
}

char take_escape(std::string_view& rest) {
    constexpr std::string_view kLetters = "abefnrtv";
    constexpr std::string_view kControls = "\a\b\x1b\f\n\r\t\v";
    const bool hex = rest[0] == 'x';
    const std::string_view digits = rest.substr(hex ? 1 : 0, hex ? 2 : 3);
    unsigned value = 0;
    const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), value, hex ? 16 : 8).ptr;
    if (end != digits.data()) {
        rest.remove_prefix(static_cast<std::size_t>(end - rest.data()));
        return static_cast<char>(value);
    }
    const char c = rest[0];
    rest.remove_prefix(1);
    return kLetters.find(c) == std::string_view::npos ? c : kControls[kLetters.find(c)];
}

}  // namespace

std::vector<Token> tokenize(std::string_view source, Abi abi) {
    std::vector<Token> tokens;
    bool in_attribute = false;
    int depth = 0;
    while (!source.empty()) {
        if (is_space(source[0])) {
            source.remove_prefix(1);
        } else if (take_prefix(source, "/*")) {
            source.remove_prefix(std::min(source.find("*/"), source.size()));
            take_prefix(source, "*/");
        } else {
            const Token token = next_token(source, abi);
            source.remove_prefix(token.text.size());
            if (in_attribute) {
                depth += bracket_step(token);
                in_attribute = depth > 0;
            } else if (token.text == "__attribute__") {
                in_attribute = true;
                depth = 0;
            } else {
                tokens.push_back(token);
            }
        }
    }
    return tokens;
}

std::vector<Tokens> split_arguments(Tokens tokens) {
    std::vector<Tokens> arguments;
    std::size_t start = 0;
    int depth = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        depth = std::max(0, depth + bracket_step(tokens[i]));
        if (depth == 0 && tokens[i].text == ",") {
            arguments.push_back(tokens.subspan(start, i - start));
            start = i + 1;
        }
    }
    // Some kernels' macros leave a `)` too many at the end.
    Tokens last = tokens.subspan(start);
    int open = 0;
    for (const Token& token : last) open += bracket_step(token);
    for (; open < 0 && last.back().text == ")"; ++open) last = last.first(last.size() - 1);
    if (!last.empty()) arguments.push_back(last);
    return arguments;
}

std::string_view source_of(Tokens tokens) {
    if (tokens.empty()) return {};
    return {tokens.front().text.data(), tokens.back().text.data() + tokens.back().text.size()};
}

std::string unquoted(std::string_view literal) {
    std::string text;
    for (std::string_view rest = literal.substr(1, literal.size() - 2); !rest.empty();) {
        const char c = rest[0];
        rest.remove_prefix(1);
        text += c == '\\' && !rest.empty() ? take_escape(rest) : c;
    }
    return text;
}

std::string c_literal(std::string_view text) {
    std::string literal = "\"";
    for (const char c : text) {
        if (c == '"' || c == '\\') literal += '\\';
        literal += c;
    }
    return literal + '"';
}

}  // namespace traceevt
