// One conversion with its arguments, written the general way: by walking their trees, with every read checked.
#pragma once

#include "expr/builder.hpp"
#include "print/conversion.hpp"
#include "print/environment.hpp"

namespace traceevt {

struct Piece {
    std::string literal;
    Conversion conversion;
    /// Null unless the conversion has a `*`.
    const Node* width = nullptr;
    const Node* precision = nullptr;
    /// Null in the last piece, which is only a literal.
    const Node* value = nullptr;
    /// Those that the argument reads. Their raw values are shown if it cannot be evaluated.
    std::vector<const Field*> fields;
};

/// `format` is a String node. A conversion that has no argument gets an Unknown one.
std::vector<Piece> bind_arguments(Builder& builder, const Node& format, std::span<const Node* const> arguments);
/// Writes the conversion, without the literal, or `?` if its value is not known.
void write_piece(TextBuffer& out, const Piece& piece, Context& context, Environment& environment);
/// Writes literals and conversions.
void write_pieces(TextBuffer& out, std::span<const Piece> pieces, Context& context, Environment& environment);
/// Writes what `%s` would, or sets `context.failed`.
void write_string(TextBuffer& out, const Node& node, Context& context, const Environment& environment);

}  // namespace traceevt
