#include "base/escape.hpp"

#include <array>

#include "base/strings.hpp"

namespace traceevt {
namespace {

constexpr std::string_view kReplacement = "\xef\xbf\xbd";

/// The length of the multi-byte character that starts the text, or 0 if it is not well formed.
std::size_t character_length(std::string_view text) {
    const auto byte = [&](std::size_t i) { return i < text.size() ? static_cast<unsigned char>(text[i]) : 0U; };
    const auto length = static_cast<std::size_t>(std::countl_one(static_cast<unsigned char>(text[0])));
    if (length < 2 || length > 4) return 0;
    std::uint32_t code = byte(0) & (0x7fU >> length);
    for (std::size_t i = 1; i < length; ++i) {
        if ((byte(i) & 0xc0U) != 0x80) return 0;
        code = code << 6 | (byte(i) & 0x3fU);
    }
    constexpr std::array<std::uint32_t, 5> kSmallest{0, 0, 0x80, 0x800, 0x10000};
    return code < kSmallest[length] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000) ? 0 : length;
}

/// Copies `plain` ASCII and well-formed characters; `special` writes any other byte in at most 6.
template <class Plain, class Special>
char* write_escaped(char* at, std::string_view text, bool allow_c1, Plain plain, Special special) {
    for (std::size_t i = 0; i < text.size();) {
        if (plain(text[i])) {
            *at++ = text[i++];
            continue;
        }
        const std::size_t length = character_length(text.substr(i));
        const bool c1 = length == 2 && text[i] == '\xc2' && static_cast<unsigned char>(text[i + 1]) < 0xa0;
        if (length != 0 && (allow_c1 || !c1)) {
            at = write_text(at, text.substr(i, length));
            i += length;
        } else {
            at = special(at, static_cast<std::byte>(text[i++]));
        }
    }
    return at;
}

char* write_hex_escape(char* at, std::byte byte) {
    return write_hex_byte(write_text(at, "\\x"), byte);
}

char* write_json_escape(char* at, std::byte byte) {
    switch (static_cast<char>(byte)) {
        case '"': return write_text(at, "\\\"");
        case '\\': return write_text(at, "\\\\");
        case '\n': return write_text(at, "\\n");
        case '\t': return write_text(at, "\\t");
        default:
            return byte >= std::byte{0x80} ? write_text(at, kReplacement)
                                           : write_hex_byte(write_text(at, "\\u00"), byte);
    }
}

}  // namespace

void append_json_string(TextBuffer& out, std::string_view text) {
    static constexpr auto kPlain = [] {
        std::array<bool, 256> plain{};
        for (char c = ' '; c <= '~'; ++c) plain[static_cast<unsigned char>(c)] = c != '"' && c != '\\';
        return plain;
    }();
    char* at = write_text(out.room(6 * text.size() + 2), "\"");
    at = write_escaped(at, text, true, [](char c) { return kPlain[static_cast<unsigned char>(c)]; }, write_json_escape);
    out.commit(write_text(at, "\""));
}

void append_for_terminal(TextBuffer& out, std::string_view text) {
    const auto plain = [](char c) { return is_printable(c) || c == '\n' || c == '\t'; };
    out.commit(write_escaped(out.room(4 * text.size()), text, false, plain, write_hex_escape));
}

void append_printable(TextBuffer& out, std::string_view text) {
    const auto plain = [](char c) { return is_printable(c); };
    out.commit(write_escaped(out.room(4 * text.size()), text, false, plain, write_hex_escape));
}

void append_on_one_line(TextBuffer& out, std::string_view text) {
    char* at = out.room(4 * text.size());
    for (const char c : text) at = c == '\n' ? write_hex_escape(at, std::byte{'\n'}) : write_text(at, {&c, 1});
    out.commit(at);
}

void append_valid_utf8(TextBuffer& out, std::string_view text) {
    const auto plain = [](char c) { return static_cast<unsigned char>(c) < 0x80; };
    const auto replace = [](char* at, std::byte /*byte*/) { return write_text(at, kReplacement); };
    out.commit(write_escaped(out.room(3 * text.size()), text, true, plain, replace));
}

std::string for_terminal(std::string_view text) {
    TextBuffer out;
    append_for_terminal(out, text);
    return std::string{out.view()};
}

std::string valid_utf8(std::string_view text) {
    TextBuffer out;
    append_valid_utf8(out, text);
    return std::string{out.view()};
}

std::string shell_quoted(std::string_view word) {
    const auto is_plain = [](char c) { return is_word_char(c) || std::string_view{"+,-./:@"}.contains(c); };
    if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string{word};
    std::string quoted = "'";
    for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string{c};
    return quoted + "'";
}

std::string printable(std::string_view text) {
    TextBuffer out;
    append_printable(out, text);
    return std::string{out.view()};
}

}  // namespace traceevt
