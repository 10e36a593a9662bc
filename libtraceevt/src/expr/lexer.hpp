#pragma once

#include <span>

#include "expr/node.hpp"

namespace traceevt {

struct Token {
    enum class Kind : std::uint8_t { End, Name, Number, String, Punctuation, Bad };

    Kind kind = Kind::End;
    /// As it stands in the source.
    std::string_view text;
    /// Of a number or a character constant.
    std::uint64_t value = 0;
    CType type;
};

using Tokens = std::span<const Token>;

/// Comments and attributes are left out. The tokens point into `source`.
std::vector<Token> tokenize(std::string_view source, Abi abi);
/// Splits at the commas that are in no brackets.
std::vector<Tokens> split_arguments(Tokens tokens);
/// The source from the first token to the last.
std::string_view source_of(Tokens tokens);
/// The value of a string or character constant, which still has its quotes.
std::string unquoted(std::string_view literal);
/// A C string constant with this value.
std::string c_literal(std::string_view text);

}  // namespace traceevt
