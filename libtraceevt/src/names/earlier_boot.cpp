#include "names/earlier_boot.hpp"

#include <algorithm>

#include "base/strings.hpp"

namespace traceevt {

EarlierBoot::EarlierBoot(std::string_view last_boot_info, std::string_view modules,
                         std::optional<std::uint64_t> kernel_text) {
    std::map<std::string_view, std::optional<std::uint64_t>> present{{"[kernel]", kernel_text}};
    for (const std::string_view line : split(modules, '\n')) {
        const auto words = split(line, ' ');
        const auto base = std::ranges::find_if(words, [](std::string_view word) { return word.starts_with("0x"); });
        if (base != words.end()) present[words[0]] = parse_c_integer(*base);
    }
    for (std::string_view line : split(last_boot_info, '\n')) {
        const auto base = parse_integer<std::uint64_t>(take_until(line, '\t'), 16);
        // Some kernels give their randomisation offset here. Without the link address it places nothing.
        if (base && (line != "[kernel]" || *base >> 31 != 0)) bases_[*base] = present[line];
    }
}

bool EarlierBoot::is_current(std::string_view last_boot_info) {
    return trimmed(last_boot_info).empty() || contains(last_boot_info, "# Current");
}

std::optional<std::uint64_t> EarlierBoot::moved(std::uint64_t address) const {
    const auto above = bases_.upper_bound(address);
    if (above == bases_.begin()) return std::nullopt;
    const auto& [earlier, present] = *std::prev(above);
    return present ? std::optional{address - earlier + *present} : std::nullopt;
}

}  // namespace traceevt
