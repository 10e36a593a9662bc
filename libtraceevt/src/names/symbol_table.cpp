#include "names/symbol_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "base/large_memory.hpp"
#include "base/strings.hpp"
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
constexpr std::uint64_t kSmallestPage = 4096;
/// No function or table is longer, so a wider gap holds something that kallsyms does not list.
constexpr std::uint64_t kWidestSymbol = 1 << 20;

/// BPF programs and trampolines are listed like a module, but each is a stretch of its own.
bool is_loaded_module(std::string_view module) {
    return !module.empty() && module != "bpf" && !module.starts_with("__builtin__");
}

}  // namespace

std::string with_symbol_types(std::string listing) {
    std::string_view rest = trimmed(listing);
    const std::vector<std::string_view> words = split(rest.substr(0, rest.find('\n')), ' ');
    if (words.size() < 2 || (words.size() > 2 && !words[2].starts_with('['))) return listing;
    std::string kallsyms;
    while (!rest.empty()) {
        std::string_view line = take_until(rest, '\n');
        kallsyms.append(take_until(line, ' ')).append(" t ").append(take_until(line, ' '));
        if (!line.empty()) kallsyms.append("\t").append(line);
        kallsyms += '\n';
    }
    return kallsyms;
}

SymbolTable::SymbolTable(std::string kallsyms) : text_(std::move(kallsyms)), text_size_(text_.size()) {
    constexpr std::size_t kShortLine = 32;
    text_.append(kCopyStep, '\0');
    reserve_large(entries_, text_size_ / kShortLine);
    add_entries();
    sort_entries();
    for (std::size_t i = 0; i < entries_.size(); i += kStride) signposts_.push_back(entries_[i].address);

    const auto add_stretch = [&](std::string_view first, std::string_view last) {
        const auto start = mark(first);
        const auto end = mark(last);
        if (start && end) kernel_stretches_.emplace_back(*start, *end);
    };
    add_stretch("_stext", "_etext");
    if (kernel_stretches_.empty()) return;
    add_stretch("_text", "_etext");
    add_stretch("_sinittext", "_einittext");
    lists_data_ = mark("_end").has_value();
    add_stretch("_stext", "_end");  // Listed only by kernels that list their data too.
}

void SymbolTable::add_entries() {
    std::map<std::string_view, std::uint32_t> indexes{{{}, 0}};
    std::string_view module_name;
    std::uint32_t module = 0;
    for_each_kallsyms_line(text(), [&](const KallsymsLine& line) {
        // Without privilege the recorder reads every address as 0. The kernel's names have under 512 characters.
        if (line.address == 0 || line.name.size() > kLongestSymbolName) return true;
        if (line.module.data() != module_name.data() || line.module.size() != module_name.size()) [[unlikely]] {
            module_name = line.module;
            module = indexes.try_emplace(module_name, modules_.size()).first->second;
            if (module == modules_.size()) modules_.emplace_back(module_name);
        }
        if (module > kLastModule) return true;
        const std::string_view name = line.name;
        const unsigned lower_type = static_cast<unsigned char>(line.type) | 0x20U;
        const auto add_to = [&](std::vector<Entry>& entries) {
            entries.emplace_back(line.address, static_cast<std::uint32_t>(name.data() - text_.data()),
                                 static_cast<std::uint32_t>(name.size()) & kLongestSymbolName,
                                 static_cast<unsigned>(lower_type == 't') | static_cast<unsigned>(lower_type == 'w'),
                                 module & kLastModule);
        };
        // Half of all names start with `_`, which a branch of its own could not foresee.
        if (module == 0 && (kMarkSizes >> std::min<std::size_t>(name.size(), 63) & (name[0] == '_' ? 1U : 0U)) != 0 &&
            marks_.size() < 2 * kMarks.size() && is_mark(name)) {
            add_to(marks_);
        }
        // Absolute symbols are not addresses, and the kernel passes over the assembler's own labels.
        if (!line.is_absolute() && name[0] != '$' && !name.starts_with(".L")) add_to(entries_);
        return true;
    });
}

/// A radix sort, which keeps aliases in their order. Each module lists its symbols in no order at all, and comparing
/// them would take as long as reading them.
void SymbolTable::sort_by_address(std::span<Entry> entries) {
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
        const auto digit = [shift](const Entry& entry) { return static_cast<std::size_t>(entry.address >> shift & kDigitMask); };
        std::array<std::uint32_t, kDigitMask + 1> places{};
        for (const Entry& entry : from) ++places[digit(entry)];
        std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
        for (const Entry& entry : from) to[places[digit(entry)]++] = entry;
        std::swap(from, to);
    }
    if (from.data() != entries.data()) std::ranges::copy(from, entries.begin());
}

void SymbolTable::sort_entries() {
    const auto by_address = [](const Entry& a, const Entry& b) { return a.address < b.address; };
    // The kernel's own symbols come first and sorted; only those of modules need work.
    const auto modules = std::is_sorted_until(entries_.begin(), entries_.end(), by_address);
    if (modules == entries_.end()) return;
    sort_by_address({modules, entries_.end()});
    std::inplace_merge(std::upper_bound(entries_.begin(), modules, *modules, by_address), modules, entries_.end(),
                       by_address);
}

Symbol SymbolTable::symbol_of(const Entry& entry) const {
    return {.name = {&text_[entry.name], entry.name_size}, .module = modules_[entry.module], .address = entry.address};
}

Symbol SymbolTable::operator[](std::size_t index) const {
    return symbol_of(entries_[index]);
}

bool SymbolTable::is_mark(std::string_view name) {
    return std::ranges::find(kMarks, name) != kMarks.end();
}

std::optional<std::uint64_t> SymbolTable::mark(std::string_view name) const {
    for (const Entry& entry : marks_) {
        if (symbol_of(entry).name == name) return entry.address;
    }
    return std::nullopt;
}

std::pair<SymbolTable::Iterator, SymbolTable::Iterator> SymbolTable::around(std::uint64_t address) const {
    const auto passed = static_cast<std::size_t>(std::ranges::upper_bound(signposts_, address) - signposts_.begin());
    const auto at = [&](std::size_t post) {
        return entries_.begin() + static_cast<std::ptrdiff_t>(std::min(post * kStride, entries_.size()));
    };
    const Iterator near = at(passed == 0 ? 0 : passed - 1);
    // Counted, and not searched, so that their cache lines are all fetched at once.
    const auto above =
        near + std::count_if(near, at(passed), [&](const Entry& entry) { return entry.address <= address; });
    if (above == entries_.begin()) return {entries_.end(), above};
    auto first = above - 1;
    if (first != entries_.begin() && (first - 1)->address == first->address) {
        first = std::ranges::lower_bound(near->address < first->address ? near : entries_.begin(), first,
                                         first->address, {}, &Entry::address);
    }
    return {first, above};
}

bool SymbolTable::in_kernel(std::uint64_t address) const {
    return std::ranges::any_of(
        kernel_stretches_, [&](const auto& stretch) { return address >= stretch.first && address < stretch.second; });
}

bool SymbolTable::continues(const Entry& entry, const Entry& next) const {
    if (entry.module != next.module) return false;
    const std::string_view module = modules_[entry.module];
    if (module.empty() && !kernel_stretches_.empty()) return true;
    if (!module.empty() && !is_loaded_module(module)) return false;
    return entry.is_code == next.is_code && next.address - entry.address <= kWidestSymbol;
}

std::optional<Symbol> SymbolTable::find(std::uint64_t address, bool modules_are_whole) const {
    const auto [entry, next] = around(address);
    if (entry == entries_.end()) return std::nullopt;
    Symbol symbol = symbol_of(*entry);
    const bool bounded = symbol.module.empty() && !kernel_stretches_.empty();
    if (bounded && !in_kernel(address)) return std::nullopt;
    if (next != entries_.end() && continues(*entry, *next)) {
        symbol.size = next->address - entry->address;
    } else if (!bounded && address / kSmallestPage > entry->address / kSmallestPage + 1) {
        // A guard page follows each stretch, so up to the end of the next page no other code can lie. Beyond that
        // only a module's unlisted data has its last symbol, and that reaches up to the module that follows.
        const bool in_data = modules_are_whole && !lists_data_ && is_loaded_module(symbol.module) &&
                             next != entries_.end() && next->address - entry->address <= kWidestSymbol;
        if (!in_data) return std::nullopt;
    }
    return symbol;
}

Symbol SymbolTable::last_alias(Symbol symbol) const {
    symbol.name = symbol_of(around(symbol.address).second[-1]).name;
    return symbol;
}

bool SymbolTable::may_lack(std::uint64_t address) const {
    if (entries_.empty()) return address != 0;
    return kernel_stretches_.empty() && address > entries_.front().address && address < entries_.back().address;
}

std::string SymbolTable::text_for(const std::set<std::uint64_t>& addresses) const {
    std::set<std::pair<std::uint32_t, const Entry*>> needed;
    const auto need = [&](const Entry& entry) { needed.emplace(entry.name, &entry); };
    for (const std::uint64_t address : addresses) {
        const auto [entry, next] = around(address);
        if (entry == entries_.end()) continue;
        need(*entry);
        if (next != entries_.end()) need(*next);
    }
    for (const Entry& entry : marks_) need(entry);
    std::string lines;
    std::uint32_t previous = 0;
    for (const auto& [name, entry] : needed) {
        if (std::exchange(previous, name) == name) continue;
        const std::string_view from_type = text().substr(name - 2);
        lines += fmt::format("{:016x} {}\n", entry->address, from_type.substr(0, from_type.find_first_of("\r\n")));
    }
    return lines;
}

}  // namespace traceevt
