#include "schema/field_line.hpp"

#include "base/bytes.hpp"
#include "base/limits.hpp"
#include "base/strings.hpp"
#include "schema/c_types.hpp"

namespace traceevt {
namespace {

struct Declaration {
    std::string name;
    std::string element;  // The type without brackets or location word.
    std::string bounds;   // With the brackets.
    std::string location;
};

/// Splits `__data_loc const char[] name` and the like. The name is the last word outside brackets.
Declaration split_declaration(std::string_view text) {
    Declaration declaration;
    std::string words;
    int brackets = 0;
    int parentheses = 0;
    while (!text.empty()) {
        if (brackets == 0 && take_prefix(text, "__attribute__(")) {
            for (parentheses = 1; parentheses > 0 && !text.empty(); text.remove_prefix(1)) {
                parentheses += static_cast<int>(text[0] == '(') - static_cast<int>(text[0] == ')');
            }
            continue;
        }
        const char c = text[0];
        text.remove_prefix(1);
        if (c == '[' && brackets++ == 0) words += ' ';
        (brackets > 0 ? declaration.bounds : words) += c;
        if (c == ']' && brackets > 0) --brackets;
    }
    std::string_view rest = trimmed(words);
    for (const std::string_view location : {"__data_loc ", "__rel_loc "}) {
        if (take_prefix(rest, location)) declaration.location = location;
    }
    std::size_t start = rest.size();
    while (start > 0 && (is_word_char(rest[start - 1]) || rest[start - 1] == '.')) --start;
    declaration.name = rest.substr(start);
    declaration.element = trimmed(rest.substr(0, start));
    return declaration;
}

Field::Storage storage_of(const Declaration& declaration, std::uint32_t size) {
    if (declaration.location.empty()) return size == 0 ? Field::Storage::Tail : Field::Storage::Inline;
    if (size == 2) return Field::Storage::OldDynamic;
    return declaration.location.starts_with("__rel") ? Field::Storage::Relative : Field::Storage::Dynamic;
}

void classify_array(Field& field, const Declaration& declaration, std::optional<IntegerType> element) {
    const std::string_view bounds = declaration.bounds;
    const auto count = bounds.size() > 2 ? parse_integer<std::uint32_t>(bounds.substr(1, bounds.size() - 2)) : 0U;
    if (field.storage == Field::Storage::Inline && !element && count > 0U && field.size % *count == 0 &&
        is_integer_size(field.size / *count) && !declaration.element.contains("struct")) {
        element = {static_cast<std::uint8_t>(field.size / *count), field.declared_signed};
    }
    if (element && field.storage == Field::Storage::Inline && field.size % element->size != 0) element.reset();
    field.value_size = element ? element->size : 1;
    field.is_signed = element && element->is_signed;
    const bool text = declaration.element == "char" || declaration.element == "const char" ||
                      field.storage == Field::Storage::OldDynamic;
    if (text) {
        // A probe's array of strings is a row of location words.
        const bool has_several = !declaration.location.empty() && declaration.bounds.starts_with("[][");
        field.kind = has_several && field.size % 4 == 0 ? Field::Kind::Strings : Field::Kind::String;
        field.is_signed = field.storage == Field::Storage::Inline && field.declared_signed;
    } else {
        field.kind = field.value_size > 1 ? Field::Kind::Array : Field::Kind::Bytes;
    }
}

}  // namespace

bool is_field_line(std::string_view line) {
    return line.starts_with("field:") || line.starts_with("field special:");
}

std::optional<Field> parse_field_line(std::string_view line, Abi abi) {
    take_until(line, ':');
    const Declaration declaration = split_declaration(take_until(line, ';'));
    std::optional<std::uint32_t> offset;
    std::optional<std::uint32_t> size;
    std::optional<std::uint32_t> sign;
    for (std::string_view part : split(line, ';')) {
        const std::string_view key = take_until(part, ':');
        const auto value = parse_integer<std::uint32_t>(trimmed(part));
        if (key == "offset") offset = value;
        if (key == "size") size = value;
        if (key == "signed") sign = value;
    }
    if (declaration.name.empty() || !offset || !size) return std::nullopt;
    if (*offset > limits::kSubBufferSize || *size > limits::kSubBufferSize) return std::nullopt;

    const bool pointer = declaration.element.contains('*');
    const auto element = pointer ? IntegerType{abi.long_size, false} : integer_type(declaration.element, abi.long_size);
    Field field;
    field.name = declaration.name;
    field.type = declaration.location + declaration.element + declaration.bounds;
    field.offset = *offset;
    field.size = *size;
    field.declared_signed = sign ? *sign != 0 : element && element->is_signed;
    field.storage = storage_of(declaration, *size);
    field.order = abi.order;
    if (!declaration.location.empty() && *size < 4 && *size != 2) return std::nullopt;

    const bool aggregate = !pointer && (field.type.contains("struct ") || field.type.contains("union "));
    if (field.storage != Field::Storage::Inline || !declaration.bounds.empty()) {
        classify_array(field, declaration, element);
    } else if (aggregate || !is_integer_size(*size)) {
        field.kind = Field::Kind::Bytes;
    } else {
        field.kind = pointer ? Field::Kind::Pointer : Field::Kind::Integer;
        field.value_size = static_cast<std::uint8_t>(*size);
        field.is_signed = field.declared_signed && !pointer;
    }
    return field;
}

void use_declared_type(Field& field, Abi abi) {
    if (field.kind != Field::Kind::Integer) return;
    if (const auto declared = integer_type(field.type, abi.long_size); declared && declared->size <= field.size) {
        field.value_size = declared->size;
        field.is_signed = declared->is_signed;
    }
}

}  // namespace traceevt
