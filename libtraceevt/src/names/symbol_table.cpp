#include "names/symbol_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/digits.hpp"
#include "base/strings.hpp"

namespace traceevt {
namespace {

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

SymbolTable::SymbolTable(std::string kallsyms, std::size_t start, SymbolList begun)
    : text_(std::move(kallsyms)), text_start_(std::min(start, text_.size())), text_size_(text_.size() - text_start_) {
    text_.append(kCopyStep, '\0');
    if (begun.text_read > text_size_) begun = {};
    begun.expect(text_size_);
    begun.read(text());
    begun.sort_by_address();
    entries_ = std::move(begun.entries);
    marks_ = std::move(begun.marks);
    modules_ = std::move(begun.modules);
    for (std::size_t i = 0; i < entries_.size(); i += kStride) signposts_.push_back(entries_[i].address);

    const auto add_stretch = [&](std::string_view first, std::string_view last) {
        const auto low = mark(first);
        const auto high = mark(last);
        if (low && high) kernel_stretches_.emplace_back(*low, *high);
    };
    add_stretch("_stext", "_etext");
    if (kernel_stretches_.empty()) return;
    add_stretch("_text", "_etext");
    add_stretch("_sinittext", "_einittext");
    lists_data_ = mark("_end").has_value();
    add_stretch("_stext", "_end");  // Listed only by kernels that list their data too.
}

Symbol SymbolTable::symbol_of(const Entry& entry) const {
    return {.name = {&text_[text_start_ + entry.name], entry.name_size},
            .module = modules_[entry.module],
            .address = entry.address};
}

Symbol SymbolTable::operator[](std::size_t index) const {
    return symbol_of(entries_[index]);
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
