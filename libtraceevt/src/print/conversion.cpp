#include "print/conversion.hpp"

#include <array>
#include <utility>

#include "base/limits.hpp"
#include "base/strings.hpp"

namespace traceevt {
namespace {

int take_count(std::string_view& rest) {
    int count = 0;
    for (; !rest.empty() && is_digit(rest[0]); rest.remove_prefix(1)) {
        count = std::min(count * 10 + (rest[0] - '0'), limits::kPrintWidth);
    }
    return count;
}

std::uint8_t take_size(std::string_view& rest, std::uint8_t long_size) {
    if (take_prefix(rest, "hh")) return 1;
    if (take_prefix(rest, "h")) return 2;
    if (take_prefix(rest, "ll") || take_prefix(rest, "L")) return 8;
    for (const std::string_view letter : {"l", "z", "Z", "t"}) {
        if (take_prefix(rest, letter)) return long_size;
    }
    return 4;
}

Conversion take_conversion(std::string_view& rest, std::uint8_t long_size) {
    Conversion conversion;
    const std::string_view whole = rest;
    rest.remove_prefix(1);
    const std::string_view flags = rest.substr(0, rest.find_first_not_of("-+ #0"));
    rest.remove_prefix(flags.size());
    conversion.left = flags.contains('-');
    conversion.plus = flags.contains('+');
    conversion.space = flags.contains(' ');
    conversion.alternate = flags.contains('#');
    conversion.zero = flags.contains('0');
    conversion.width_is_argument = take_prefix(rest, "*");
    if (!conversion.width_is_argument && !rest.empty() && is_digit(rest[0])) conversion.width = take_count(rest);
    if (take_prefix(rest, ".")) {
        conversion.precision_is_argument = take_prefix(rest, "*");
        if (!conversion.precision_is_argument) conversion.precision = take_count(rest);
    }
    conversion.size = take_size(rest, long_size);
    if (!rest.empty()) {
        if (std::string_view{"diuoxXcsp%"}.contains(rest.substr(0, 1))) conversion.type = rest[0];
        rest.remove_prefix(1);
    }
    if (conversion.type == 'p') {
        conversion.size = long_size;
        conversion.form = {rest.begin(),
                           std::ranges::find_if(rest, [](char c) { return !is_letter(c) && !is_digit(c); })};
        rest.remove_prefix(conversion.form.size());
    }
    conversion.text = whole.substr(0, whole.size() - rest.size());
    return conversion;
}

char* write_digits(char* at, std::uint64_t value, char type) {
    if (type == 'o') return std::to_chars(at, at + kNumberRoom, value, 8).ptr;
    if (type != 'x' && type != 'X') return write_decimal(at, value);
    char* end = write_hex(at, value);
    if (type == 'X') std::for_each(at, end, [](char& c) { c = c > '9' ? static_cast<char>(c - ' ') : c; });
    return end;
}

std::string_view prefix_of(const Conversion& conversion, bool negative, bool is_zero, bool as_kernel) {
    if (conversion.is_signed()) return negative ? "-" : conversion.plus ? "+" : conversion.space ? " " : "";
    if (!conversion.alternate || conversion.type == 'u') return "";
    if (conversion.type == 'o') return is_zero ? "" : "0";
    return is_zero && !as_kernel ? "" : conversion.type == 'x' ? "0x" : "0X";
}

}  // namespace

void Conversion::set_width(std::int32_t value) {
    left = left || value < 0;
    width = std::abs(std::clamp(value, -limits::kPrintWidth, limits::kPrintWidth));
}

void Conversion::set_precision(std::int32_t value) {
    // A string's precision only shortens it, so it needs no limit.
    precision = std::clamp(value, 0, type == 's' ? INT32_MAX : limits::kPrintWidth);
}

std::vector<Directive> parse_printf(std::string_view format, std::uint8_t long_size) {
    std::vector<Directive> directives(1);
    for (std::string_view rest = until_nul(format); !rest.empty();) {
        const std::string_view literal = rest.substr(0, rest.find('%'));
        directives.back().literal += literal;
        rest.remove_prefix(literal.size());
        if (rest.empty()) break;
        const Conversion conversion = take_conversion(rest, long_size);
        if (conversion.type == '%') {
            directives.back().literal += '%';
            continue;
        }
        directives.back().conversion = conversion;
        if (conversion.type == 0) break;
        directives.emplace_back();
    }
    return directives;
}

void write_integer(TextBuffer& out, const Conversion& conversion, std::uint64_t value, bool as_kernel) {
    value = narrowed(value, conversion.size, conversion.is_signed());
    const bool negative = conversion.is_signed() && value >> 63 != 0;
    if (!conversion.has_flags() && conversion.width < 0) {
        char* at = out.room(kNumberRoom);
        *at = '-';
        return out.commit(write_digits(negative ? at + 1 : at, negative ? 0 - value : value, conversion.type));
    }
    std::array<char, 2 * kCopyStep> digits{};
    const char* end = write_digits(digits.data(), negative ? 0 - value : value, conversion.type);
    // In the C library, octal's leading zero is one of the digits.
    const bool marked_octal = !as_kernel && conversion.alternate && conversion.type == 'o';
    const bool blank = !as_kernel && value == 0 && conversion.precision == 0 && !marked_octal;
    const int count = blank ? 0 : static_cast<int>(end - digits.data());
    const std::string_view prefix = prefix_of(conversion, negative, value == 0, as_kernel);
    int zeros = std::max(0, conversion.precision - count - (marked_octal ? static_cast<int>(prefix.size()) : 0));
    int spaces = std::max(0, conversion.width - static_cast<int>(prefix.size()) - zeros - count);
    if (conversion.zero && !conversion.left && (as_kernel || conversion.precision < 0))
        zeros += std::exchange(spaces, 0);

    char* at = out.room(static_cast<std::size_t>(zeros + spaces) + kNumberRoom + 2);
    if (!conversion.left) at = write_spaces(at, static_cast<std::size_t>(spaces));
    for (const char c : prefix) *at++ = c;
    for (; zeros > 0; --zeros) *at++ = '0';
    at = write_padded(at, digits.data(), static_cast<std::size_t>(count));
    out.commit(conversion.left ? write_spaces(at, static_cast<std::size_t>(spaces)) : at);
}

void pad(TextBuffer& out, std::size_t start, const Conversion& conversion) {
    if (conversion.width <= 0) return;
    const auto width = static_cast<std::size_t>(conversion.width);
    if (conversion.left) {
        out.align_left(start, width);
    } else {
        out.align_right(start, width);
    }
}

void cut_and_pad(TextBuffer& out, std::size_t start, const Conversion& conversion) {
    if (conversion.precision >= 0) {
        out.truncate(std::min(out.size(), start + static_cast<std::size_t>(conversion.precision)));
    }
    pad(out, start, conversion);
}

}  // namespace traceevt
