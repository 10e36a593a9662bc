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
[[gnu::always_inline]] inline std::string_view without_separators(std::string_view value, bool is_in_brackets) {
    while (value.ends_with(' ') || value.ends_with('\t')) value.remove_suffix(1);
    if (value.ends_with(',') || value.ends_with(';')) value.remove_suffix(1);
    if (is_in_brackets && (value.ends_with(']') || value.ends_with(')'))) value.remove_suffix(1);
    if (value.ends_with('>') && value.ends_with(" ==>")) value.remove_suffix(4);
    return value;
}

/// Such as ` [ns]`.
bool is_unit(std::string_view text) {
    return text.size() > 3 && text.starts_with(" [") && text.ends_with(']') && is_letter(text[2]) && text.size() < 12;
}

}  // namespace

bool take_other_number(Scanner& in, std::uint64_t& value) {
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
        const bool is_hex = Scanner{text}.take("0x");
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
    Value* value = nullptr;
    bool is_in_brackets = false;
    const auto end_value = [&](const char* end) {
        if (value != nullptr) value->text = without_separators({value->text.data(), end}, is_in_brackets);
    };
    // A key starts the text, or follows a blank or a comma.
    for (Scanner in{text}; !in.is_done(); in.skip(in.is_done() ? 0 : 1)) {
        const char* start = in.position();
        const bool opens = in.take('[') || in.take('(');
        const std::string_view key = in.run(kWordCharacter);
        if (!key.empty() && !is_digit(key[0]) && in.take('=')) {
            end_value(start);
            value = &values.emplace_back();
            value->key = key;
            value->text = in.rest();
            is_in_brackets = opens;
        }
        in.run([](Characters c) { return kNotBlank(c) & (c != ','); });
    }
    end_value(text.data() + text.size());
}

}  // namespace traceevt::text
