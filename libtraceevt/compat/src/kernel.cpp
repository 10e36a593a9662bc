#include "kernel.hpp"

#include "sequence.hpp"

namespace traceevt::compat {
namespace {

void add_whole_lines(std::string& table, std::string_view lines) {
    if (!table.empty() && table.back() != '\n') table += '\n';
    table += lines;
}

}  // namespace

bool Kernel::set_abi(Abi abi) {
    if (abi.order == abi_.order && abi.long_size == abi_.long_size) return false;
    auto catalog = std::make_unique<Catalog>(abi);
    for (const EventType* type : catalog_->event_types()) catalog->add_format(type->system(), type->text());
    for (const std::string_view btf : catalog_->btf_files()) catalog->add_btf(std::string{btf});
    printer_.reset();
    catalog_ = std::move(catalog);
    abi_ = abi;
    ++generation_;
    tables_changed_ = true;
    return true;
}

const EventType& Kernel::add_format(std::string system, std::string text) {
    return catalog_->add_format(std::move(system), std::move(text));
}

void Kernel::add_symbols(std::string_view lines) {
    add_whole_lines(symbols_, lines);
    tables_changed_.store(true, std::memory_order_release);
}

void Kernel::set_symbol_source(std::function<std::string()> source) {
    symbol_source_ = std::move(source);
    tables_changed_.store(true, std::memory_order_release);
}

void Kernel::add_strings(std::string_view lines) {
    add_whole_lines(strings_, lines);
    tables_changed_.store(true, std::memory_order_release);
}

void Kernel::add_btf(std::string btf) {
    printer_.reset();
    printer_stale_ = true;
    catalog_->add_btf(std::move(btf));
}

void Kernel::set_last_boot_info(std::string_view text) {
    last_boot_info_ = text;
    lookups_.clear();
    printer_stale_ = true;
}

void Kernel::set_modules(std::string_view text) {
    modules_ = text;
    lookups_.clear();
    printer_stale_ = true;
}

void Kernel::load_tables() {
    const std::scoped_lock lock{mutex_};
    if (!tables_changed_) return;
    catalog_->set_symbol_source([this] {
        std::string text = symbol_source_ ? symbol_source_() : "";
        if (!symbols_.empty()) add_whole_lines(text, symbols_);
        return text;
    });
    catalog_->set_strings(strings_);
    lookups_.clear();
    printer_stale_ = true;
    tables_changed_ = false;
}

void Kernel::set_resolver(tep_func_resolver_t* resolver, void* context) {
    resolver_ = resolver;
    resolver_context_ = context;
    printer_stale_ = true;
}

void Kernel::set_helper(const std::string& name, std::optional<Helper> helper) {
    helpers_.erase(name);
    if (helper) helpers_.emplace(name, std::move(*helper));
    printer_stale_ = true;
}

std::optional<Symbol> Kernel::resolved(std::uint64_t address) const {
    unsigned long long start = address;
    char* module = nullptr;
    const char* name = resolver_(resolver_context_, &start, &module);
    if (name == nullptr) return std::nullopt;
    return Symbol{.name = name, .module = module == nullptr ? "" : module, .address = start};
}

/// The table only ever grows at its end, so a name keeps its offset from one table to the next.
const char* Kernel::lasting_name(std::string_view name) {
    const std::string_view table = catalog_->symbols_text();
    if (names_copied_ < table.size()) {
        std::string& part = name_parts_.emplace(names_copied_, table.substr(names_copied_)).first->second;
        // A name ends at its line's end, or at the blanks before its module.
        for (std::size_t i = 0; i < part.size(); ++i) {
            const bool ends_name =
                part[i] == '\n' || part[i] == '\r' || part[i] == '\t' || (part[i] == ' ' && part[i + 1] == '[');
            if (ends_name) part[i] = '\0';
        }
        names_copied_ = table.size();
    }
    const auto offset = static_cast<std::size_t>(name.data() - table.data());
    auto& [start, part] = *std::prev(name_parts_.upper_bound(offset));
    return &part[offset - start];
}

Function Kernel::function_at(std::uint64_t address) {
    if (resolver_ != nullptr) {
        const std::optional<Symbol> symbol = resolved(address);
        return symbol ? Function{symbol->name.data(), symbol->address} : Function{};
    }
    const Catalog& tables = catalog();
    const std::scoped_lock lock{mutex_};
    if (lookups_.empty()) lookups_.resize(1U << kLookupBits);
    Lookup& lookup = lookups_[static_cast<std::size_t>(address * 0x9e3779b97f4a7c15 >> (64 - kLookupBits))];
    if (lookup.address != address) {
        const std::optional<Symbol> symbol =
            last_boot_info_.empty() ? tables.symbol(address) : printer().symbol(address);
        const char* name = symbol ? lasting_name(symbol->name) : nullptr;
        lookup = {address, symbol ? Function{name, symbol->address, symbol->size.value_or(0)} : Function{}};
    }
    return lookup.function;
}

Printer& Kernel::printer() {
    const Catalog& tables = catalog();
    if (!printer_stale_) return *printer_;
    Printer& made = printer_.emplace(tables, Style::Format);
    for (const auto& [name, helper] : helpers_) {
        if (const auto* number = std::get_if<NumberHelper>(&helper)) {
            made.add_number_helper(name, *number);
        } else {
            made.add_text_helper(name, std::get<TextHelper>(helper));
        }
    }
    if (!last_boot_info_.empty()) made.set_earlier_boot(last_boot_info_, modules_);
    if (resolver_ != nullptr) made.set_symbol_resolver([this](std::uint64_t address) { return resolved(address); });
    printer_stale_ = false;
    return made;
}

template <class Print>
void Kernel::write(trace_seq& out, Print print) {
    const std::scoped_lock lock{mutex_};
    append(out, or_else<std::string_view>("?", [&] { return print(printer()); }));
}

void Kernel::write_event(trace_seq& out, const EventType& type, Bytes payload, std::uint64_t time) {
    write(out, [&](Printer& printer) { return printer.format_text(type, payload, time); });
}

void Kernel::write_arguments(trace_seq& out, std::string_view function, std::span<const std::uint64_t> registers) {
    write(out, [&](Printer& printer) { return printer.arguments_text(function, registers); });
}

std::vector<PrintExpression> Kernel::expressions(const EventType& type) {
    const std::scoped_lock lock{mutex_};
    return printer().expressions(type);
}

void Kernel::write_fields(trace_seq& out, const EventType& type, Bytes payload) {
    write(out, [&](Printer& printer) { return printer.fields_text(type, payload); });
}

void Kernel::write_field(trace_seq& out, const EventType& type, const Field& field, Bytes payload) {
    write(out, [&](Printer& printer) { return printer.field_text(type, field, payload); });
}

}  // namespace traceevt::compat
