// Small helpers for reading lines of text.
#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <traceevt/text.hpp>
#include <vector>

namespace traceevt {

constexpr bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

constexpr bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

constexpr bool is_word_char(char c) {
    return is_digit(c) || is_letter(c) || c == '_';
}

constexpr bool is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

constexpr bool is_printable(char c) {
    return c >= ' ' && c <= '~';
}

inline std::optional<std::string> unless_empty(std::string_view text) {
    return text.empty() ? std::nullopt : std::optional{std::string{text}};
}

std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);
/// Two lower-case digits for each byte.
std::string in_hex(std::string_view bytes);
std::string without_carriage_returns(std::string text);
/// The trimmed parts between separators, without the empty ones.
std::vector<std::string_view> split(std::string_view text, char separator);

/// Removes the text up to and including the separator, and returns what stood before it.
inline std::string_view take_until(std::string_view& text, char separator) {
    const std::size_t at = text.find(separator);
    const std::string_view head = text.substr(0, at);
    text.remove_prefix(at == std::string_view::npos ? text.size() : at + 1);
    return head;
}

/// Removes `prefix` if the text starts with it.
inline bool take_prefix(std::string_view& text, std::string_view prefix) {
    if (!text.starts_with(prefix)) return false;
    text.remove_prefix(prefix.size());
    return true;
}

/// Nothing unless the whole text is one number that fits.
template <class Integer>
std::optional<Integer> parse_integer(std::string_view text, int base = 10) {
    Integer value{};
    const char* end = text.data() + text.size();
    const auto result = std::from_chars(text.data(), end, value, base);
    if (result.ec != std::errc{} || result.ptr != end) return std::nullopt;
    return value;
}

/// An integer as C writes it: an optional sign, then decimal, `0x` or octal. Negative values wrap.
std::optional<std::uint64_t> parse_c_integer(std::string_view text);

}  // namespace traceevt
