// The format behind `-R`.
#include <fmt/core.h>

#include "base/strings.hpp"
#include "expr/lexer.hpp"
#include "print/pointer_forms.hpp"
#include "print/stand_ins.hpp"

namespace traceevt {
namespace {

struct Shown {
    std::string conversion;
    std::string arguments;
};

/// A field that is itself an argument of the print format keeps its conversion.
std::optional<Shown> as_in_format(const Field& field, const PrintFormat& own) {
    const auto piece = std::ranges::find_if(own.pieces(), [&](const Piece& candidate) {
        return candidate.value != nullptr && candidate.value->uncast().op == Op::Load &&
               candidate.value->field == &field;
    });
    if (piece == own.pieces().end() || piece->width != nullptr || piece->precision != nullptr) return std::nullopt;
    const Conversion& conversion = piece->conversion;
    if (!shows_address(conversion.form)) return std::nullopt;
    const std::string value = "REC->" + field.name;
    if (symbol_form(conversion.form)) {
        return Shown{"%s", fmt::format(R"C(__has_symbol({0}) ? __sprintf("{1} (0x%llx)", {0}, __slot({0}))
            : __sprintf("0x%llx", __slot({0})))C",
                                       value, conversion.text)};
    }
    return Shown{(piece->literal.ends_with("0x") ? "0x" : "") + std::string{conversion.text}, value};
}

Shown by_type(const Field& field, const PrintFormat& own) {
    const std::string value = "REC->" + field.name;
    if (field.kind == Field::Kind::Strings) {
        Shown shown;
        for (std::size_t i = 0; i < field.string_count(); ++i) {
            shown.conversion += i == 0 ? R"({"%s")" : R"(,"%s")";
            shown.arguments += fmt::format("{}__get_str({}[{}])", i == 0 ? "" : ", ", field.name, i);
        }
        shown.conversion += '}';
        return shown;
    }
    if (!field.is_number()) {
        // An address whose second byte is 0 would pass for a string, and lose its other bytes.
        const auto shows_it = [&](char type) {
            return std::ranges::any_of(own.pieces(), [&](const Piece& piece) {
                return piece.conversion.type == type && piece.value->uncast().op == Op::Bytes &&
                       piece.value->field == &field;
            });
        };
        const bool text = shows_it('s') || (field.type.contains("char") && !shows_it('p'));
        return {"%s", fmt::format("__raw_array({}, {:d})", value, text)};
    }
    const bool is_long = field.type.contains("long");
    if (field.kind == Field::Kind::Pointer || (is_long && !field.declared_signed)) {
        return {"0x%llx", "__slot(" + value + ")"};
    }
    if (!field.declared_signed) return {"%llu", value};
    if (is_long && field.size == 4) return {"0x%x", value};
    return {field.size == 2 ? "%2d" : "%lld", value};
}

Shown shown_field(const Field& field, const PrintFormat& own) {
    return as_in_format(field, own).value_or(by_type(field, own));
}

}  // namespace

std::string field_format(const Field& field, const PrintFormat& own) {
    const Shown shown = shown_field(field, own);
    return c_literal(shown.conversion) + ", " + shown.arguments;
}

std::string fields_format(const EventType& type, const PrintFormat& own) {
    std::string text;
    std::string arguments;
    for (const Field& field : type.own_fields()) {
        const Shown shown = shown_field(field, own);
        text += fmt::format(" {}={}", field.name, shown.conversion);
        arguments += ", " + shown.arguments;
    }
    return c_literal(text) + arguments;
}

}  // namespace traceevt
