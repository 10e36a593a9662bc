#include "print/function_arguments.hpp"

#include "catalog/parts.hpp"

namespace traceevt {

ArgumentPrinter::Prototype ArgumentPrinter::find_prototype(std::uint64_t function) const {
    const std::optional<Symbol> symbol = environment_->symbol(function);
    if (!symbol) return std::nullopt;
    for (const auto& btf : *environment_->catalog().parts().btf) {
        const auto id = btf->find(Btf::Kind::Function, symbol->name);
        if (!id) continue;
        std::vector<Parameter> parameters;
        for (const Btf::Item& item : btf->items(btf->type(btf->type(*id).target))) {
            const Btf::Type type = btf->resolved(item.type);
            Parameter parameter{PaddedText{(parameters.empty() ? "" : ", ") + std::string{item.name} + '='}};
            if (type.kind == Btf::Kind::Int && type.is_signed) parameter.form = Form::Signed;
            if (type.kind == Btf::Kind::Struct || type.kind == Btf::Kind::Union) parameter.form = Form::Struct;
            if (type.is_enum()) parameter.form = Form::Enum;
            if (type.is_enum() && environment_->is_kernel()) parameter.constants = btf->items(type);
            parameters.push_back(std::move(parameter));
        }
        return parameters;
    }
    return std::nullopt;
}

void ArgumentPrinter::write_value(TextBuffer& out, const Parameter& parameter, std::uint64_t value, std::uint8_t size) {
    if (parameter.form == Form::Hex) return out.prefixed_hex(value);
    if (parameter.form == Form::Struct) {
        out.append("(STRUCT)[");
        out.prefixed_hex(value);
        return out.push(']');
    }
    // The kernel shows the whole register, whatever the size of the type.
    value = narrowed(value, size, true);
    out.integer(value, true);
    const auto named = std::ranges::find(parameter.constants, value, &Btf::Item::value);
    if (named == parameter.constants.end()) return;
    out.append(" [");
    out.append(named->name);
    out.push(']');
}

void ArgumentPrinter::write(TextBuffer& out, std::uint64_t function, Bytes registers) {
    constexpr std::size_t kMostRemembered = 1U << 16;
    const bool has_btf = !environment_->catalog().parts().btf->empty();
    if (prototypes_.size() == kMostRemembered) prototypes_.clear();
    const auto [entry, added] = prototypes_.try_emplace(function);
    if (added && has_btf) entry->second = find_prototype(function);
    const Prototype& prototype = entry->second;
    const Abi abi = environment_->abi();
    const std::size_t recorded = registers.size() / abi.long_size;
    const auto value = [&](std::size_t i) { return load(&registers[i * abi.long_size], abi.long_size, abi.order); };
    for (std::size_t i = 0; !has_btf && i < recorded; ++i) {
        if (i != 0) out.append(", ");
        out.prefixed_hex(value(i));
    }
    for (std::size_t i = 0; prototype && i < prototype->size(); ++i) {
        if (i == recorded) return out.append(i == 0 ? "..." : ", ...");
        out.append((*prototype)[i].label);
        write_value(out, (*prototype)[i], value(i), abi.long_size);
    }
}

}  // namespace traceevt
