#include "names/code_symbols.hpp"

#include <algorithm>
#include <boost/core/demangle.hpp>

#include "base/strings.hpp"

namespace traceevt {

CodeSymbols::CodeSymbols(std::vector<Entry> entries) : entries_(std::move(entries)) {
    std::ranges::stable_sort(entries_, {}, [](const Entry& entry) { return std::pair{entry.start, ~entry.rank}; });
    entries_.erase(std::ranges::unique(entries_, {}, &Entry::start).begin(), entries_.end());
}

CodeSymbols CodeSymbols::of_perf_map(std::string_view text, std::uint64_t base) {
    std::vector<Entry> entries;
    for (std::string_view line : split(text, '\n')) {
        const auto number = [&] {
            std::string_view word = take_until(line, ' ');
            take_prefix(word, "0x");
            return parse_integer<std::uint64_t>(word, 16);
        };
        const std::optional<std::uint64_t> start = number();
        const std::optional<std::uint64_t> size = number();
        if (start >= base && size)
            entries.push_back({*start - base, *start - base + *size, std::string{trimmed(line)}});
    }
    // Memory is used again, and the map does not say when. The latest code is the likeliest.
    std::ranges::reverse(entries);
    return CodeSymbols{std::move(entries)};
}

const CodeSymbols::Entry* CodeSymbols::find(std::uint64_t offset) const {
    const auto after = std::ranges::upper_bound(entries_, offset, {}, &Entry::start);
    return after != entries_.begin() && offset < after[-1].end ? &after[-1] : nullptr;
}

std::string demangled(const std::string& name) {
    if (!name.starts_with("_Z")) return name;
    const std::size_t at = std::min(name.find('@'), name.size());
    return boost::core::demangle(name.substr(0, at).c_str()) + name.substr(at);
}

}  // namespace traceevt
