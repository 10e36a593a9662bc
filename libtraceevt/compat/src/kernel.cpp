#include "kernel.hpp"

#include "catalog/parts.hpp"
#include "print/stand_ins.hpp"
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
    texts_.reset();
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

void Kernel::add_strings(std::string_view lines) {
    add_whole_lines(strings_, lines);
    tables_changed_.store(true, std::memory_order_release);
}

void Kernel::load_tables() {
    const std::scoped_lock lock{mutex_};
    if (!tables_changed_) return;
    catalog_->set_symbols(symbols_);
    catalog_->set_strings(strings_);
    lookups_.clear();
    texts_stale_ = true;
    tables_changed_ = false;
}

void Kernel::set_resolver(tep_func_resolver_t* resolver, void* context) {
    resolver_ = resolver;
    resolver_context_ = context;
    texts_stale_ = true;
}

void Kernel::set_helper(const std::string& name, std::optional<Helper> helper) {
    helpers_.erase(name);
    if (helper) helpers_.emplace(name, std::move(*helper));
    texts_stale_ = true;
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
    const std::string_view table = catalog_->parts().symbols->text();
    if (names_copied_ < table.size()) {
        name_parts_.emplace(names_copied_, table.substr(names_copied_));
        names_copied_ = table.size();
    }
    const auto offset = static_cast<std::size_t>(name.data() - table.data());
    auto& [start, part] = *std::prev(name_parts_.upper_bound(offset));
    char* copy = &part[offset - start];
    if (copy[name.size()] != '\0') copy[name.size()] = '\0';
    return copy;
}

Function Kernel::function_at(std::uint64_t address) {
    if (resolver_ != nullptr) {
        const std::optional<Symbol> symbol = resolved(address);
        return symbol ? Function{symbol->name.data(), symbol->address} : Function{};
    }
    const Catalog& tables = catalog();
    const std::scoped_lock lock{mutex_};
    if (lookups_.empty()) lookups_.resize(1U << kLookupBits);
    Lookup& lookup = lookups_[address * 0x9e3779b97f4a7c15 >> (64 - kLookupBits)];
    if (lookup.address != address) {
        const std::optional<Symbol> symbol = tables.symbol(address);
        const char* name = symbol ? lasting_name(symbol->name) : nullptr;
        lookup = {address, symbol ? Function{name, symbol->address, symbol->size.value_or(0)} : Function{}};
    }
    return lookup.function;
}

Kernel::Texts& Kernel::texts() {
    const Catalog& tables = catalog();
    if (texts_stale_) {
        texts_ = std::make_unique<Texts>(tables);
        texts_->context.order = abi_.order;
        texts_->environment.helpers = helpers_;
        if (resolver_ != nullptr) texts_->environment.resolver = [this](std::uint64_t at) { return resolved(at); };
        texts_stale_ = false;
    }
    return *texts_;
}

template <class Compile>
void Kernel::write(trace_seq& out, const void* subject, Bytes payload, std::uint64_t time, Compile compile) {
    const std::scoped_lock lock{mutex_};
    try {
        Texts& state = texts();
        auto program = state.programs.find(subject);
        if (program == state.programs.end())
            program = state.programs.emplace(subject, compile(state.environment)).first;
        state.context.payload = payload;
        state.context.time = time;
        state.context.failed = false;
        state.text.clear();
        program->second.write(state.context, state.text);
        append(out, state.text.view());
    } catch (const std::exception&) {
        append(out, "?");
    }
}

void Kernel::write_event(trace_seq& out, const EventType& type, Bytes payload, std::uint64_t time) {
    write(out, &type.text(), payload, time,
          [&](Environment& environment) { return compile_event(environment, type, Style::Format); });
}

void Kernel::write_fields(trace_seq& out, const EventType& type, Bytes payload) {
    write(out, &type.name(), payload, 0,
          [&](Environment& environment) { return compile_event(environment, type, Style::Fields); });
}

void Kernel::write_field(trace_seq& out, const EventType& type, const Field& field, Bytes payload) {
    write(out, &field, payload, 0, [&](Environment& environment) {
        const PrintFormat own{environment, type, type.print_format()};
        return Program{environment, PrintFormat{environment, type, field_format(field, own)}};
    });
}

}  // namespace traceevt::compat
