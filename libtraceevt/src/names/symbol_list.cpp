#include "names/symbol_list.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "base/large_memory.hpp"
#include "names/kallsyms_line.hpp"

namespace traceevt {
namespace {

constexpr std::array<std::string_view, 10> kMarks{"_text",
                                                  "_stext",
                                                  "_etext",
                                                  "_sinittext",
                                                  "_einittext",
                                                  "_sdata",
                                                  "_edata",
                                                  "_end",
                                                  "__irqentry_text_start",
                                                  "__irqentry_text_end"};
/// A bit for each size that a mark has.
constexpr std::uint64_t kMarkSizes = [] {
    std::uint64_t sizes = 0;
    for (const std::string_view mark : kMarks) sizes |= 1ULL << mark.size();
    return sizes;
}();
constexpr std::uint32_t kLongestSymbolName = (1U << 12) - 1;
constexpr std::uint32_t kLastModule = (1U << 19) - 1;

/// A radix sort, which keeps aliases in their order. Each module lists its symbols in no order at all, and comparing
/// them would take as long as reading them.
void sort_by_radix(std::span<SymbolList::Entry> entries) {
    using Entry = SymbolList::Entry;
    constexpr unsigned kDigitBits = 11;
    constexpr std::uint64_t kDigitMask = (1U << kDigitBits) - 1;
    std::uint64_t differing = 0;
    for (const Entry& entry : entries) differing |= entry.address ^ entries[0].address;
    std::vector<Entry> spare;
    reserve_large(spare, entries.size());
    spare.resize(entries.size());
    std::span<Entry> from = entries;
    std::span<Entry> to = spare;
    for (unsigned shift = 0; shift < 64; shift += kDigitBits) {
        if ((differing >> shift & kDigitMask) == 0) continue;
        const auto digit = [shift](const Entry& entry) {
            return static_cast<std::size_t>(entry.address >> shift & kDigitMask);
        };
        std::array<std::uint32_t, kDigitMask + 1> places{};
        for (const Entry& entry : from) ++places[digit(entry)];
        std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
        for (const Entry& entry : from) to[places[digit(entry)]++] = entry;
        std::swap(from, to);
    }
    if (from.data() != entries.data()) std::ranges::copy(from, entries.begin());
}

}  // namespace

bool SymbolList::is_mark(std::string_view name) {
    return std::ranges::find(kMarks, name) != kMarks.end();
}

void SymbolList::expect(std::size_t text_size) {
    constexpr std::size_t kShortLine = 32;
    reserve_large(entries, text_size / kShortLine);
}

void SymbolList::read(std::string_view text) {
    std::string_view module_name;
    std::uint32_t module = 0;
    for_each_kallsyms_line(text.substr(std::exchange(text_read, text.size())), [&](const KallsymsLine& line) {
        // Without privilege the recorder reads every address as 0. The kernel's names have under 512 characters.
        if (line.address == 0 || line.name.size() > kLongestSymbolName) return true;
        if (line.module.data() != module_name.data() || line.module.size() != module_name.size()) [[unlikely]] {
            module_name = line.module;
            module = module_indexes.try_emplace(std::string{module_name}, modules.size()).first->second;
            if (module == modules.size()) modules.emplace_back(module_name);
        }
        if (module > kLastModule) return true;
        const std::string_view name = line.name;
        const unsigned lower_type = static_cast<unsigned char>(line.type) | 0x20U;
        const auto add_to = [&](std::vector<Entry>& list) {
            list.emplace_back(line.address, static_cast<std::uint32_t>(name.data() - text.data()),
                              static_cast<std::uint32_t>(name.size()) & kLongestSymbolName,
                              static_cast<unsigned>(lower_type == 't') | static_cast<unsigned>(lower_type == 'w'),
                              module & kLastModule);
        };
        // Half of all names start with `_`, which a branch of its own could not foresee.
        if (module == 0 && (kMarkSizes >> std::min<std::size_t>(name.size(), 63) & (name[0] == '_' ? 1U : 0U)) != 0 &&
            marks.size() < 2 * kMarks.size() && is_mark(name)) {
            add_to(marks);
        }
        // Absolute symbols are not addresses, and the kernel passes over the assembler's own labels.
        if (!line.is_absolute() && name[0] != '$' && !name.starts_with(".L")) add_to(entries);
        return true;
    });
}

void SymbolList::sort_by_address() {
    const auto by_address = [](const Entry& a, const Entry& b) { return a.address < b.address; };
    // The kernel's own symbols come first and sorted; only those of modules need work.
    const auto rest = std::is_sorted_until(entries.begin(), entries.end(), by_address);
    if (rest == entries.end()) return;
    sort_by_radix({rest, entries.end()});
    std::inplace_merge(std::upper_bound(entries.begin(), rest, *rest, by_address), rest, entries.end(), by_address);
}

}  // namespace traceevt
