#pragma once

#include <set>
#include <traceevt/catalog.hpp>

#include "names/symbol_list.hpp"

namespace traceevt {

/// The text of /proc/kallsyms, searchable by address. Lines that make no sense are passed over.
class SymbolTable {
public:
    SymbolTable() = default;
    /// The text is that from `start` on, which saves moving it. `begun` has read a part of it already.
    explicit SymbolTable(std::string kallsyms, std::size_t start = 0, SymbolList begun = {});

    /// The kernel's answer: the nearest symbol at or below the address, but only inside one stretch of code or data.
    /// The name may be read `kCopyStep` bytes past its end.
    /// `modules_are_whole`: before Linux 6.4 a module's data lay right after its code.
    [[nodiscard]] std::optional<Symbol> find(std::uint64_t address, bool modules_are_whole = false) const;
    /// The same with the last name that the symbol's address has, where the kernel takes the first.
    [[nodiscard]] Symbol last_alias(Symbol symbol) const;
    /// Whether the kernel may have had a symbol for an address that `find` has none for: the table is empty or
    /// has been thinned out.
    [[nodiscard]] bool may_lack(std::uint64_t address) const;
    /// The address of a linker mark such as `_stext`.
    [[nodiscard]] std::optional<std::uint64_t> mark(std::string_view name) const;

    /// Every symbol, by address.
    [[nodiscard]] std::size_t size() const { return entries_.size(); }
    [[nodiscard]] Symbol operator[](std::size_t index) const;

    [[nodiscard]] std::string_view text() const { return std::string_view{text_}.substr(text_start_, text_size_); }
    /// The lines that are needed to give the same answers for these addresses.
    [[nodiscard]] std::string text_for(const std::set<std::uint64_t>& addresses) const;

private:
    using Entry = SymbolList::Entry;
    static constexpr std::size_t kStride = 16;
    using Iterator = std::vector<Entry>::const_iterator;

    [[nodiscard]] Symbol symbol_of(const Entry& entry) const;

    /// The first symbol of the nearest address at or below, and the first above.
    [[nodiscard]] std::pair<Iterator, Iterator> around(std::uint64_t address) const;
    [[nodiscard]] bool in_kernel(std::uint64_t address) const;
    [[nodiscard]] bool continues(const Entry& entry, const Entry& next) const;

    std::string text_;
    std::size_t text_start_ = 0;
    std::size_t text_size_ = 0;
    std::vector<Entry> entries_;
    std::vector<Entry> marks_;
    /// The first is empty, for the kernel itself.
    std::vector<std::string> modules_{1};
    /// The address of every `kStride`th entry. These stay in the cache, where a search of all entries would miss it.
    std::vector<std::uint64_t> signposts_;
    std::vector<std::pair<std::uint64_t, std::uint64_t>> kernel_stretches_;
    bool lists_data_ = false;
};

/// `report -f` lists symbols without their types. This makes such a list one of kallsyms, and leaves any other as it
/// is.
std::string with_symbol_types(std::string listing);

}  // namespace traceevt
