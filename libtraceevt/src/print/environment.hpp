// What print formats of one kernel share: names for addresses, and whose spelling to use. One to a thread.
#pragma once

#include <map>
#include <set>
#include <traceevt/printer.hpp>
#include <variant>

#include "base/time_text.hpp"
#include "names/earlier_boot.hpp"
#include "print/text_cache.hpp"

namespace traceevt {

/// The kernel and the C library spell some values differently.
enum class Dialect : std::uint8_t { Kernel, TraceCmd };

enum class SymbolForm : std::uint8_t {
    Name,       ///< `%ps`
    Offset,     ///< `%pS`
    Backtrace,  ///< `%pB`
    Frame,      ///< As the kernel's tracers show an instruction pointer: the name without its module.
};

class Environment {
public:
    Environment(const Catalog& catalog, Dialect dialect, TimeUnit unit = TimeUnit::Nanoseconds,
                const EarlierBoot* boot = nullptr)
        : catalog_(&catalog), boot_(boot), abi_(catalog.abi()), dialect_(dialect), unit_(unit) {}

    /// A new one for the same boot and clock.
    [[nodiscard]] Environment with_catalog(const Catalog& other) const { return {other, dialect_, unit_, boot_}; }

    [[nodiscard]] const Catalog& catalog() const { return *catalog_; }
    [[nodiscard]] Abi abi() const { return abi_; }
    [[nodiscard]] bool is_kernel() const { return dialect_ == Dialect::Kernel; }
    [[nodiscard]] TimeUnit unit() const { return unit_; }

    /// `address` in the result is where the symbol was when the record was made.
    [[nodiscard]] std::optional<Symbol> symbol(std::uint64_t address) const;
    [[nodiscard]] std::optional<std::string_view> string_at(std::uint64_t address) const;

    void write_symbol(TextBuffer& out, std::uint64_t address, SymbolForm form) {
        cache.write(symbol_owners_[static_cast<std::size_t>(form)], address, out,
                    [&](TextBuffer& text) { spell_symbol(text, address, form); });
    }

    TextCache cache;
    SymbolResolver resolver;
    /// By the pid of a thread that runs a virtual CPU, the guest's own kernel.
    std::map<std::int32_t, const Catalog*> guests;
    /// If it is set, it gets each address that is looked up.
    std::set<std::uint64_t>* looked_up = nullptr;
    std::map<std::string, std::variant<NumberHelper, TextHelper>, std::less<>> helpers;

private:
    [[nodiscard]] std::optional<std::uint64_t> present_address(std::uint64_t address) const;
    void spell_symbol(TextBuffer& out, std::uint64_t address, SymbolForm form) const;

    const Catalog* catalog_;
    const EarlierBoot* boot_;
    Abi abi_;
    Dialect dialect_;
    TimeUnit unit_;
    std::array<std::uint32_t, 4> symbol_owners_{cache.new_owner(), cache.new_owner(), cache.new_owner(),
                                                cache.new_owner()};
};

/// A newline, and one line of a stack.
/// `key` is the address at which the catalog has its symbol.
void write_frame(TextBuffer& out, std::uint64_t address, std::uint64_t key, Environment& environment,
                 bool with_offset = false);
/// `?(0x3)`: a value whose meaning the file does not hold.
void write_unknown(TextBuffer& out, std::uint64_t raw);

}  // namespace traceevt
