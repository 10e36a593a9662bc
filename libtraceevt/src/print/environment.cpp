#include "print/environment.hpp"

#include "catalog/parts.hpp"

namespace traceevt {

std::optional<std::uint64_t> Environment::present_address(std::uint64_t address) const {
    const std::optional<std::uint64_t> present = traceevt::present_address(boot_, address);
    if (present && looked_up != nullptr) looked_up->insert(*present);
    return present;
}

std::optional<Symbol> Environment::symbol(std::uint64_t address) const {
    if (resolver) return resolver(address);
    if (address == 0) return std::nullopt;
    const std::optional<std::uint64_t> present = present_address(address);
    std::optional<Symbol> found = present ? catalog_->symbol(*present) : std::nullopt;
    if (found) found->address += address - *present;
    return found;
}

std::optional<std::string_view> Environment::string_at(std::uint64_t address) const {
    const std::optional<std::uint64_t> present = present_address(address);
    return present ? catalog_->string_at(*present) : std::nullopt;
}

void Environment::spell_symbol(TextBuffer& out, std::uint64_t address, SymbolForm form) const {
    const std::optional<Symbol> found = symbol(form == SymbolForm::Backtrace ? address - 1 : address);
    if (!found && parts_of(*catalog_).code) {
        if (code_key::is_nowhere(address)) return out.prefixed_hex(address - code_key::kNowhere);
        if (const std::optional<CodePlace> place = catalog_->code_place(address)) {
            out.append(place->file);
            out.push('+');
            return out.prefixed_hex(place->offset);
        }
    }
    if (!found) {
        if (is_kernel() && form == SymbolForm::Frame && address == 0) return out.push('0');
        // The kernel's bare number says that there is no symbol. trace-cmd's says only that it has no table.
        const bool may_lack = address != 0 && !resolver && parts_of(*catalog_).symbols->may_lack(address);
        if (may_lack && (is_kernel() || parts_of(*catalog_).symbols->size() != 0)) return write_unknown(out, address);
        return out.prefixed_hex(address, is_kernel() && form == SymbolForm::Frame ? 8 : 1);
    }
    out.append(found->name);
    if (form == SymbolForm::Offset || form == SymbolForm::Backtrace) {
        out.push('+');
        out.prefixed_hex(address - found->address);
        if (is_kernel()) {
            out.push('/');
            if (found->size) {
                out.prefixed_hex(*found->size);
            } else {
                out.push('?');
            }
        }
    }
    if (is_kernel() && form != SymbolForm::Frame && !found->module.empty()) {
        out.append(" [");
        out.append(found->module);
        out.push(']');
    }
}

void write_frame(TextBuffer& out, std::uint64_t address, std::uint64_t key, Environment& environment,
                 bool with_offset) {
    constexpr std::uint64_t kTrampoline = INT32_MAX;
    if (environment.is_kernel()) {
        out.append("\n => ");
        if (address == kTrampoline) return out.append("[FTRACE TRAMPOLINE]");
        return environment.write_symbol(out, key, SymbolForm::Frame);
    }
    out.append("\n=> ");
    const std::size_t start = out.size();
    environment.write_symbol(out, key, with_offset ? SymbolForm::Offset : SymbolForm::Name);
    const bool named = !out.view().substr(start).starts_with("0x") && out.view()[start] != '?';
    if (named) {
        out.append(with_offset ? "  (" : " (");
    } else {
        out.truncate(start);
    }
    out.hex(address);
    if (named) out.push(')');
}

void write_unknown(TextBuffer& out, std::uint64_t raw) {
    out.append("?(");
    out.prefixed_hex(raw);
    out.push(')');
}

}  // namespace traceevt
