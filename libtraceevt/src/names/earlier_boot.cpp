#include "names/earlier_boot.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "names/symbol_table.hpp"

namespace traceevt {
namespace {

/// Linux 6.12 to 6.14 state how far the kernel has moved, in place of where it was.
std::optional<std::uint64_t> text_delta(std::string_view last_boot_info) {
    for (std::string_view line : split(last_boot_info, '\n')) {
        if (take_prefix(line, "text delta:")) return parse_c_integer(trimmed(line));
    }
    return std::nullopt;
}

}  // namespace

EarlierBoot::EarlierBoot(std::string_view last_boot_info, std::string_view modules, KernelImage kernel_image) {
    if (const std::optional<std::uint64_t> delta = text_delta(last_boot_info)) {
        // It is the kernel's own, and says nothing of where modules were. They lay outside its image.
        const auto [start, end] = kernel_image;
        if (start) bases_[*start - *delta] = start;
        if (start && end) bases_[*end - *delta] = std::nullopt;
        return;
    }
    std::map<std::string_view, std::optional<std::uint64_t>> present{{"[kernel]", kernel_image.start}};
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

std::optional<EarlierBoot> earlier_boot_of(std::string_view last_boot_info, std::string_view modules,
                                           const SymbolTable& symbols) {
    if (EarlierBoot::is_current(last_boot_info)) return std::nullopt;
    EarlierBoot::KernelImage image{symbols.mark("_text"), symbols.mark("_end")};
    if (!image.start) image.start = symbols.mark("_stext");
    // Where kallsyms lists no data, the kernel's strings still lie below the first module.
    for (std::size_t i = 0; image.start && !image.end && i < symbols.size(); ++i) {
        if (symbols[i].address > *image.start && !symbols[i].module.empty()) image.end = symbols[i].address;
    }
    return EarlierBoot{last_boot_info, modules, image};
}

bool EarlierBoot::is_current(std::string_view last_boot_info) {
    return trimmed(last_boot_info).empty() || last_boot_info.contains("# Current") || text_delta(last_boot_info) == 0U;
}

std::optional<std::uint64_t> EarlierBoot::moved(std::uint64_t address) const {
    const auto above = bases_.upper_bound(address);
    if (above == bases_.begin()) return std::nullopt;
    const auto& [earlier, present] = *std::prev(above);
    return present ? std::optional{address - earlier + *present} : std::nullopt;
}

}  // namespace traceevt
