// One line of /proc/kallsyms. A kernel has half a million, and reading them is most of a short job's time.
#pragma once

#include <utility>

#include "base/digits.hpp"
#include "base/strings.hpp"

namespace traceevt {

struct KallsymsLine {
    std::uint64_t address = 0;
    char type = 0;
    std::string_view name;
    /// Empty for the kernel itself.
    std::string_view module;

    [[nodiscard]] bool is_absolute() const { return type == 'A' || type == 'a'; }
};

namespace kallsyms {

inline constexpr std::size_t kAddressSize = 16;

/// Sixteen hex digits in lower case, all at once.
[[gnu::always_inline]] inline bool parse_address(const char* text, std::uint64_t& address) {
    digits::SignedByteVector characters;
    std::memcpy(&characters, text, kAddressSize);
    const auto nibbles = std::bit_cast<digits::ByteVector>((characters & 15) + ((characters > '9') & 9));
    const digits::ByteVector bytes =
        __builtin_shufflevector(nibbles, nibbles, 0, 2, 4, 6, 8, 10, 12, 14, 0, 2, 4, 6, 8, 10, 12, 14) << 4 |
        __builtin_shufflevector(nibbles, nibbles, 1, 3, 5, 7, 9, 11, 13, 15, 1, 3, 5, 7, 9, 11, 13, 15);
    address = boost::endian::big_to_native(std::bit_cast<digits::WordVector>(bytes)[0]);
    // Any other character gives a value that is spelt otherwise.
    const auto differences = std::bit_cast<digits::WordVector>(digits::spread_hex(address) ^ characters);
    return (differences[0] | differences[1]) == 0;
}

/// `module` is that of the line before, which most lines repeat.
[[gnu::always_inline]] inline void take_module(std::string_view& name, std::string_view& module) {
    if (!name.ends_with(']')) return module.remove_suffix(module.size());
    const std::size_t same = name.size() - module.size() - 2;
    const bool is_same = same < name.size() && name[same] == '[' && name.substr(same + 1, module.size()) == module;
    const std::size_t bracket = is_same ? same : name.rfind('[');
    if (bracket == std::string_view::npos) return module.remove_suffix(module.size());
    if (!is_same) module = name.substr(bracket + 1, name.size() - bracket - 2);
    name = name.substr(0, bracket);
    while (!name.empty() && is_space(name.back())) name.remove_suffix(1);
}

}  // namespace kallsyms

/// Calls `visit` for each line that makes sense, until that gives false. While a module goes on, so does its view.
template <class Visit>
[[gnu::flatten]] void for_each_kallsyms_line(std::string_view text, const Visit& visit) {
    using kallsyms::kAddressSize;
    KallsymsLine parsed;
    while (!text.empty()) {
        std::string_view line = take_until(text, '\n');
        if (line.size() > kAddressSize && line[kAddressSize] == ' ' &&
            kallsyms::parse_address(line.data(), parsed.address)) {
            line.remove_prefix(kAddressSize + 1);
        } else if (const auto address = parse_integer<std::uint64_t>(take_until(line = trimmed(line), ' '), 16)) {
            parsed.address = *address;
        } else {
            continue;
        }
        while (!line.empty() && is_space(line.back())) line.remove_suffix(1);
        if (line.size() < 3 || line[1] != ' ') continue;
        parsed.type = line[0];
        parsed.name = line.substr(2);
        kallsyms::take_module(parsed.name, parsed.module);
        if (!parsed.name.empty() && !visit(std::as_const(parsed))) return;
    }
}

}  // namespace traceevt
