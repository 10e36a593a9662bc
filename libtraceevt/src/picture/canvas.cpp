#include "picture/canvas.hpp"

#include <traceevt/text.hpp>

namespace traceevt {

std::string xml_text(std::string_view text, std::size_t most) {
    const std::string shown = printable(text);
    const auto starts_character = [](char c) { return (c & 0xc0) != 0x80; };
    const bool is_cut = static_cast<std::size_t>(std::ranges::count_if(shown, starts_character)) > most;
    std::string result;
    std::size_t count = 0;
    for (const char c : shown) {
        if (starts_character(c) && ++count == most && is_cut) return result + "…";
        switch (c) {
            case '<': result += "&lt;"; break;
            case '>': result += "&gt;"; break;
            case '&': result += "&amp;"; break;
            default: result += c;
        }
        // U+FFFE and U+FFFF are valid UTF-8, but no characters of XML. They become U+FFFD.
        if (result.ends_with("\xef\xbf\xbe") || result.ends_with("\xef\xbf\xbf")) result.back() = '\xbd';
    }
    return result;
}

}  // namespace traceevt
