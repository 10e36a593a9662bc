#include "input/text/values.hpp"

namespace traceevt::text {
namespace {

/// ` (-2)` after the same number in hex. It gives the sign, but the kernel prints one for addresses too.
void take_decimal_twin(Scanner& in, std::uint64_t& value) {
    Scanner twin = in;
    std::uint64_t decimal = 0;
    if (!twin.take(" (") || !twin.integer(decimal) || !twin.take(')')) return;
    in = twin;
    if (value >> 32 == 0) value = decimal;
}

/// Without what stands between it and the next key.
std::string_view without_separators(std::string_view value, bool is_in_brackets) {
    while (value.ends_with(' ') || value.ends_with('\t')) value.remove_suffix(1);
    if (value.ends_with(',') || value.ends_with(';')) value.remove_suffix(1);
    if (is_in_brackets && (value.ends_with(']') || value.ends_with(')'))) value.remove_suffix(1);
    if (value.ends_with(" ==>")) value.remove_suffix(4);
    return value;
}

/// Such as ` [ns]`.
bool is_unit(std::string_view text) {
    return text.size() > 3 && text.starts_with(" [") && text.ends_with(']') && is_letter(text[2]) && text.size() < 12;
}

}  // namespace

bool take_number(Scanner& in, std::uint64_t& value) {
    if (in.take("0x")) {
        if (in.hex(value) == 0) return false;
        take_decimal_twin(in, value);
        return true;
    }
    return in.take('(') ? in.integer(value) && in.take(')') : in.integer(value);
}

unsigned readings_of(std::string_view text, std::uint64_t& value) {
    Scanner in{text};
    unsigned readings = 0;
    if (take_number(in, value) && (in.is_done() || is_unit(in.rest()))) {
        const bool is_hex = text.starts_with("0x");
        const bool is_high = value >> 63 != 0;
        // No address is as near to zero as an error's number.
        const bool is_negative =
            is_high && (is_hex ? text.ends_with(')') && 0 - value <= INT32_MAX : text.contains('-'));
        readings = (is_high && !is_negative ? 0U : kAsSigned) | (is_negative ? 0U : kAsUnsigned) |
                   (is_hex && !text.ends_with(')') ? kAsHex : 0U);
        if (is_hex) return readings;
    }
    if (text.size() != 8 && text.size() != 16) return readings;
    std::uint64_t address = 0;
    if (Scanner{text}.hex(address) != text.size()) return readings;
    if (readings == 0) value = address;
    return readings | kAsPointer;
}

void add_keyed_values(std::string_view text, std::vector<Value>& values) {
    std::string_view key;
    std::size_t value_start = 0;
    bool is_in_brackets = false;
    const auto end_value = [&](std::size_t end) {
        if (!key.empty())
            values.push_back({key, without_separators(text.substr(value_start, end - value_start), is_in_brackets)});
    };
    for (std::size_t sign = text.find('='); sign != std::string_view::npos; sign = text.find('=', sign + 1)) {
        std::size_t start = sign;
        while (start > value_start && is_word_char(text[start - 1])) --start;
        const bool opens = start > value_start && (text[start - 1] == '[' || text[start - 1] == '(');
        const std::size_t before = opens ? start - 1 : start;
        const bool is_apart =
            before == 0 || (before > value_start && (is_space(text[before - 1]) || text[before - 1] == ','));
        if (start == sign || !is_apart || is_digit(text[start])) continue;
        end_value(before);
        key = text.substr(start, sign - start);
        value_start = sign + 1;
        is_in_brackets = opens;
    }
    end_value(text.size());
}

}  // namespace traceevt::text
