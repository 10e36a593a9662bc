#include "names/symbol_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/digits.hpp"
#include "base/large_memory.hpp"
#include "base/strings.hpp"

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
constexpr std::uint32_t kLongestSymbolName = (1U << 12) - 1;
constexpr std::uint32_t kLastModule = (1U << 19) - 1;
constexpr std::uint64_t kSmallestPage = 4096;
/// No function or table is longer, so a wider gap holds something that kallsyms does not list.
constexpr std::uint64_t kWidestSymbol = 1 << 20;

/// Eight hex digits at once. Any other character gives some value.
std::uint64_t parse_hex_word(const char* text) {
    using digits::kEachByte;
    const auto word = load<std::uint64_t>(reinterpret_cast<const std::byte*>(text), ByteOrder::Big);
    std::uint64_t value = ((word & 15 * kEachByte) + (word >> 6 & kEachByte) * 9) & 15 * kEachByte;
    value = (value | value >> 4) & 0x00ff00ff00ff00ff;
    value = (value | value >> 8) & 0x0000ffff0000ffff;
    return (value | value >> 16) & 0xffffffff;
}

std::optional<std::uint64_t> take_address(std::string_view& line) {
    if (line.size() > 16 && line[16] == ' ') {
        const std::uint64_t address = parse_hex_word(line.data()) << 32 | parse_hex_word(line.data() + 8);
        const digits::SignedByteVector text = digits::spread_hex(address);
        if (std::memcmp(&text, line.data(), sizeof text) == 0) {
            line.remove_prefix(17);
            return address;
        }
    }
    return parse_integer<std::uint64_t>(take_until(line, ' '), 16);
}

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
    ModuleIndexes indexes;
    for (std::string_view rest = text(); !rest.empty();) add_line(take_until(rest, '\n'), indexes);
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

std::uint32_t SymbolTable::module_index(std::string_view name, ModuleIndexes& indexes) {
    if (name == modules_.back()) return static_cast<std::uint32_t>(modules_.size() - 1);
    const auto [known, is_new] = indexes.try_emplace(name, modules_.size());
    if (is_new) modules_.emplace_back(name);
    return known->second;
}

void SymbolTable::add_line(std::string_view line, ModuleIndexes& indexes) {
    const std::optional<std::uint64_t> address = take_address(line);
    if (line.ends_with('\r')) line.remove_suffix(1);
    // Without privilege the recorder reads every address as 0.
    if (!address || *address == 0 || line.size() < 3 || line[1] != ' ') return;
    const char type = line[0];
    line.remove_prefix(2);
    std::uint32_t module = 0;
    if (const std::size_t bracket = line.ends_with(']') ? line.find('[') : line.size(); bracket < line.size()) {
        module = module_index(line.substr(bracket + 1, line.size() - bracket - 2), indexes);
        line = line.substr(0, bracket);
        while (!line.empty() && is_space(line.back())) line.remove_suffix(1);
    }
    // The kernel's names have under 512 characters.
    if (line.empty() || line.size() > kLongestSymbolName || module > kLastModule) return;
    const bool is_code = type == 't' || type == 'T' || type == 'w' || type == 'W';
    const Entry entry{*address, static_cast<std::uint32_t>(line.data() - text_.data()),
                      static_cast<std::uint32_t>(line.size()) & kLongestSymbolName, is_code ? 1U : 0U,
                      module & kLastModule};
    if (module == 0 && line[0] == '_' && (line.size() <= 10 || line.starts_with("__irqe")) &&
        marks_.size() < 2 * kMarks.size() && is_mark(line)) {
        marks_.push_back(entry);
    }
    // Absolute symbols are not addresses, and the kernel passes over the assembler's own labels.
    if (type != 'A' && type != 'a' && line[0] != '$' && !line.starts_with(".L")) entries_.push_back(entry);
}

void SymbolTable::sort_entries() {
    const auto by_address = [](const Entry& a, const Entry& b) { return a.address < b.address; };
    // The kernel's own symbols come first and sorted; only those of modules need work.
    const auto modules = std::is_sorted_until(entries_.begin(), entries_.end(), by_address);
    std::stable_sort(modules, entries_.end(), by_address);
    if (modules == entries_.end()) return;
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
