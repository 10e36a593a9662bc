// The engine behind a handle.
#pragma once

#include <traceevent/event-parse.h>

#include <atomic>
#include <map>
#include <mutex>
#include <traceevt/printer.hpp>
#include <variant>

#include "boundary.hpp"

namespace traceevt::compat {

/// A symbol whose name is a C string that lives as long as the handle.
struct Function {
    const char* name = nullptr;
    std::uint64_t start = 0;
    std::uint64_t size = 0;
};

/// The C calls add symbols and strings one by one and change the ABI at any time, while a Catalog takes whole tables
/// and has one ABI. This keeps what it was told, and brings the Catalog and all that is compiled up to date on use.
/// Threads may share the calls that find and write.
class Kernel {
public:
    using Helper = std::variant<NumberHelper, TextHelper>;

    [[nodiscard]] Abi abi() const { return abi_; }
    /// A change makes a new Catalog, with the same event types in the same order. Returns whether it did.
    bool set_abi(Abi abi);
    /// Tells one Catalog from the next.
    [[nodiscard]] unsigned generation() const { return generation_; }
    const Catalog& catalog() {
        if (tables_changed_.load(std::memory_order_acquire)) load_tables();
        return *catalog_;
    }

    const EventType& add_format(std::string system, std::string text);
    /// Lines of kallsyms.
    void add_symbols(std::string_view lines);
    /// More of those, which come first. Call it before any symbol is looked up.
    void set_symbol_source(std::function<std::string()> source);
    /// Lines of printk_formats.
    void add_strings(std::string_view lines);
    /// Throws Error if it is not BTF.
    void add_btf(std::string btf);
    void set_last_boot_info(std::string_view text);
    void set_modules(std::string_view text);
    void set_resolver(tep_func_resolver_t* resolver, void* context);
    void set_helper(const std::string& name, std::optional<Helper> helper);

    Function function_at(std::uint64_t address);
    /// The text of the event's print format.
    void write_event(trace_seq& out, const EventType& type, Bytes payload, std::uint64_t time);
    /// ` name=value` for each field after the common ones.
    void write_fields(trace_seq& out, const EventType& type, Bytes payload);
    void write_field(trace_seq& out, const EventType& type, const Field& field, Bytes payload);

    void write_arguments(trace_seq& out, std::string_view function, std::span<const std::uint64_t> registers);
    std::vector<PrintExpression> expressions(const EventType& type);
    /// Whoever holds it may call any member.
    std::recursive_mutex& mutex() { return mutex_; }

private:
    struct Lookup {
        std::uint64_t address = 0;
        Function function;
    };
    static constexpr unsigned kLookupBits = 14;

    void load_tables();
    [[nodiscard]] std::optional<Symbol> resolved(std::uint64_t address) const;
    const char* lasting_name(std::string_view name);
    Printer& printer();
    template <class Print>
    void write(trace_seq& out, Print print);

    Abi abi_{kHostOrder, sizeof(long)};
    std::unique_ptr<Catalog> catalog_ = std::make_unique<Catalog>(abi_);
    unsigned generation_ = 0;
    std::function<std::string()> symbol_source_;
    std::string symbols_;
    std::string strings_;
    std::string last_boot_info_;
    std::string modules_;
    std::atomic<bool> tables_changed_ = false;
    tep_func_resolver_t* resolver_ = nullptr;
    void* resolver_context_ = nullptr;
    std::map<std::string, Helper, std::less<>> helpers_;

    /// Recursive, as a helper may look up a symbol while its event is written.
    std::recursive_mutex mutex_;
    std::optional<Printer> printer_;
    bool printer_stale_ = true;
    /// The symbol table's text once more, by where each part starts, with room to end names with a NUL.
    std::map<std::size_t, std::string> name_parts_;
    std::size_t names_copied_ = 0;
    std::vector<Lookup> lookups_;
};

}  // namespace traceevt::compat
