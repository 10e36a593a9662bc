#include "print/piece.hpp"

#include "base/limits.hpp"
#include "base/strings.hpp"
#include "expr/evaluate.hpp"
#include "print/pointer_forms.hpp"

namespace traceevt {
namespace {

/// The part of an expression that gives its value for this record.
const Node& chosen(const Node* node, Context& context) {
    while (node->op == Op::Conditional) {
        const bool condition = evaluate((*node)[0], context).is_true();
        if (context.failed) break;
        node = node->children[condition ? 1 : 2];
    }
    return *node;
}

void write_raw_text(TextBuffer& out, std::string_view text) {
    out.push('"');
    for (const char c : text) {
        // The marks of the list around it must stay its own.
        if (is_printable(c) && !std::string_view{"\"\\()"}.contains(c)) {
            out.push(c);
        } else {
            out.append("\\x");
            out.hex(static_cast<unsigned char>(c), 2);
        }
    }
    out.push('"');
}

void write_raw_field(TextBuffer& out, const Field& field, Bytes payload, bool as_decimal) {
    const auto write_number = [&](std::uint64_t value) {
        if (as_decimal) return out.integer(value, field.is_signed);
        out.prefixed_hex(narrowed(value, field.value_size, false));
    };
    const std::optional<Bytes> bytes = field.bytes(payload);
    if (!bytes) return out.push('?');
    if (field.is_number()) return write_number(field.number(payload).value_or(0));
    const std::string_view text = until_nul(as_text(*bytes));
    if (field.kind == Field::Kind::String && !text.empty() && std::ranges::all_of(text, is_printable))
        return write_raw_text(out, text);
    out.push('[');
    if (field.kind == Field::Kind::Strings) {
        for (std::size_t i = 0; i < field.string_count(); ++i) {
            if (i != 0) out.push(' ');
            write_raw_text(out, field.string(i).text(payload).value_or(""));
        }
    } else if (field.kind == Field::Kind::Array) {
        for (std::size_t at = 0; at + field.value_size <= bytes->size(); at += field.value_size) {
            if (at != 0) out.push(' ');
            write_number(field.element(&(*bytes)[at]));
        }
    } else {
        out.hex_bytes(*bytes, " ");
    }
    out.push(']');
}

/// `?`, and in parentheses what the record holds towards the argument.
void write_question(TextBuffer& out, const Piece& piece, Context& context) {
    const std::size_t start = out.size();
    out.push('?');
    context.failed = false;
    if (std::ranges::any_of(piece.fields,
                            [&](const Field* field) { return field->bytes(context.payload).has_value(); })) {
        for (const Field* field : piece.fields) {
            out.push(out.size() == start + 1 ? '(' : ',');
            write_raw_field(out, *field, context.payload, piece.conversion.is_decimal());
        }
        return out.push(')');
    }
    // The argument can still have raw values that came through variables.
    const Node& spoiled = chosen(&piece.value->uncast(), context);
    if (!spoiled.is_unknown() || spoiled.children.empty()) return;
    for (const Node* raw : spoiled.children) {
        out.push(out.size() == start + 1 ? '(' : ',');
        const std::uint64_t value = evaluate(*raw, context).bits;
        if (piece.conversion.is_decimal()) {
            out.integer(value, raw->type.is_signed);
        } else {
            out.prefixed_hex(narrowed(value, raw->type.size, false));
        }
    }
    if (context.failed) {
        out.truncate(start + 1);
    } else {
        out.push(')');
    }
}

void write_value(TextBuffer& out, const Conversion& conversion, const Node& node, Context& context,
                 Environment& environment) {
    const std::size_t start = out.size();
    if (conversion.type == 's') {
        write_string(out, node, context, environment);
        return cut_and_pad(out, start, conversion);
    }
    const Value value = evaluate(node, context);
    if (context.failed) return;
    if (conversion.type == 'p') {
        context.failed = !write_pointer(out, conversion, value, environment);
    } else if (value.data != nullptr) {
        context.fail();
    } else if (conversion.type == 'c') {
        out.push(static_cast<char>(value.bits));
        pad(out, start, conversion);
    } else {
        write_integer(out, conversion, value.bits, environment.is_kernel());
    }
}

}  // namespace

std::vector<Piece> bind_arguments(Builder& builder, const Node& format, std::span<const Node* const> arguments) {
    std::size_t used = 0;
    const auto next = [&] {
        return used < arguments.size() ? arguments[used++] : builder.unknown("a conversion has no argument");
    };
    std::vector<Piece> pieces;
    for (auto& [literal, conversion] : parse_printf(format.text, builder.abi().long_size)) {
        Piece& piece = pieces.emplace_back(Piece{std::move(literal), conversion});
        if (conversion.type == 0) break;
        // Some kernels give synthetic events a `%.*s` with no length argument.
        const bool lone_string =
            conversion.type == 's' && used < arguments.size() && arguments[used]->type.is_pointer();
        if (conversion.width_is_argument) piece.width = next();
        if (conversion.precision_is_argument && !lone_string) piece.precision = next();
        piece.value = next();
        piece.fields = builder.fields_named_in(piece.value);
        if (conversion.type == 'p' && !can_be_rendered(conversion.form)) {
            piece.value = builder.unknown(std::string{conversion.text} + " needs the running kernel");
        }
    }
    return pieces;
}

void write_string(TextBuffer& out, const Node& node, Context& context, const Environment& environment) {
    const Node& text = chosen(&node, context);
    if (text.op == Op::TextCall) return text.text_call(context, out);
    const Value value = evaluate(text, context);
    if (value.data != nullptr) return out.append_until_nul(as_text(value.bytes()));
    if (context.failed) return;
    const std::uint64_t address = narrowed(value.bits, environment.abi().long_size, false);
    if (address == 0) return out.append("(null)");
    const std::optional<std::string_view> found = environment.string_at(address);
    if (found) {
        out.append(*found);
    } else {
        write_unknown(out, address);
    }
}

void write_piece(TextBuffer& out, const Piece& piece, Context& context, Environment& environment) {
    const std::size_t start = out.size();
    if (piece.width == nullptr && piece.precision == nullptr) {
        write_value(out, piece.conversion, *piece.value, context, environment);
    } else {
        Conversion conversion = piece.conversion;
        const auto count = [&](const Node* node) { return static_cast<std::int32_t>(evaluate(*node, context).bits); };
        if (piece.width != nullptr) conversion.set_width(count(piece.width));
        if (piece.precision != nullptr) conversion.set_precision(count(piece.precision));
        write_value(out, conversion, *piece.value, context, environment);
    }
    if (!context.failed) return;
    out.truncate(start);
    write_question(out, piece, context);
    if (piece.conversion.type != 'p') pad(out, start, piece.conversion);
    context.failed = false;
}

void write_pieces(TextBuffer& out, std::span<const Piece> pieces, Context& context, Environment& environment) {
    for (const Piece& piece : pieces) {
        if (context.inner_text > limits::kEventText) return out.push('?');
        const std::size_t start = out.size();
        out.append(piece.literal);
        if (piece.value != nullptr) write_piece(out, piece, context, environment);
        context.inner_text += out.size() - start;
    }
}

}  // namespace traceevt
