#include "names/printk_strings.hpp"

#include <fmt/core.h>

#include "base/strings.hpp"

namespace traceevt {
namespace {

/// The kernel escapes newline, tab and the quote, but not the backslash.
std::string unescaped(std::string_view text) {
    std::string plain;
    while (!text.empty()) {
        if (take_prefix(text, "\\n")) {
            plain += '\n';
        } else if (take_prefix(text, "\\t")) {
            plain += '\t';
        } else {
            if (text.starts_with("\\\"")) text.remove_prefix(1);
            plain += text[0];
            text.remove_prefix(1);
        }
    }
    return plain;
}

}  // namespace

PrintkStrings::PrintkStrings(std::string printk_formats) : text_(std::move(printk_formats)) {
    for (std::string_view rest = text_; !rest.empty();) {
        std::string_view line = take_until(rest, '\n');
        const auto address = parse_c_integer(trimmed(take_until(line, ':')));
        line = trimmed(line);
        if (!address || !take_prefix(line, "\"")) continue;
        if (line.ends_with('"')) line.remove_suffix(1);
        entries_.try_emplace(*address, Entry{std::string{line}, unescaped(line)});
    }
}

std::optional<std::string_view> PrintkStrings::find(std::uint64_t address) const {
    const auto found = entries_.find(address);
    if (found == entries_.end()) return std::nullopt;
    return found->second.text;
}

std::string PrintkStrings::text_for(const std::set<std::uint64_t>& addresses) const {
    std::string lines;
    for (const auto& [address, entry] : entries_) {
        if (addresses.contains(address)) lines += fmt::format("{:#x} : \"{}\"\n", address, entry.escaped);
    }
    return lines;
}

}  // namespace traceevt
