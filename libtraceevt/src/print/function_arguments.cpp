#include "print/function_arguments.hpp"

#include "catalog/parts.hpp"

namespace traceevt {

ArgumentPrinter::Prototype ArgumentPrinter::find_prototype(std::string_view function) const {
    // For a part that the compiler split off, such as `dput.part.0`, trace-cmd takes the whole function.
    const std::string_view name = function.substr(0, environment_->is_kernel() ? function.size() : function.find('.'));
    for (const auto& btf : *parts_of(environment_->catalog()).btf) {
        const auto id = btf->find(Btf::Kind::Function, name);
        if (!id) continue;
        std::vector<Parameter> parameters;
        for (const Btf::Item& item : btf->items(btf->type(btf->type(*id).target))) {
            const Btf::Type type = btf->resolved(item.type);
            Parameter parameter{PaddedText{(parameters.empty() ? "" : ", ") + std::string{item.name} + '='}};
            if (type.kind == Btf::Kind::Int && type.is_signed) parameter.form = Form::Signed;
            if (type.kind == Btf::Kind::Struct || type.kind == Btf::Kind::Union) {
                parameter.form = Form::Struct;
                parameter.registers = std::max<std::size_t>(
                    1, static_cast<std::size_t>(round_up(type.size, environment_->abi().long_size) /
                                                environment_->abi().long_size));
            }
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
    // The kernel shows the whole register, whatever the size of the type.
    value = narrowed(value, size, true);
    out.integer(value, true);
    const auto named = std::ranges::find(parameter.constants, value, &Btf::Item::value);
    if (named == parameter.constants.end()) return;
    out.append(" [");
    out.append(named->name);
    out.push(']');
}

template <class Value>
void ArgumentPrinter::write_registers(TextBuffer& out, const Prototype& prototype, std::size_t recorded,
                                      const Value& value) const {
    const Abi abi = environment_->abi();
    if (!prototype) {
        const bool has_btf = !parts_of(environment_->catalog()).btf->empty();
        // A kernel that has BTF shows nothing for a function that is not in it.
        for (std::size_t i = 0; i < recorded && !(has_btf && environment_->is_kernel()); ++i) {
            if (i != 0) out.append(", ");
            if (environment_->is_kernel()) {
                out.prefixed_hex(value(i));
            } else {
                out.hex(value(i));
            }
        }
        return;
    }
    std::size_t used = 0;
    for (const Parameter& parameter : *prototype) {
        if (used == recorded) return out.append(used == 0 ? "..." : ", ...");
        out.append(parameter.label);
        if (parameter.form != Form::Struct) {
            write_value(out, parameter, value(used++), abi.long_size);
            continue;
        }
        for (std::size_t i = 0; i < parameter.registers && used < recorded; ++i) {
            out.append(i == 0 ? "(STRUCT)[" : ":");
            out.prefixed_hex(value(used++));
        }
        out.push(']');
    }
}

[[gnu::flatten]] void ArgumentPrinter::write(TextBuffer& out, std::uint64_t function, Bytes registers) {
    const Prototype* prototype = prototypes_.find(function);
    if (prototype == nullptr) {
        const bool has_btf = !parts_of(environment_->catalog()).btf->empty();
        const std::optional<Symbol> symbol = has_btf ? environment_->symbol(function) : std::nullopt;
        prototype = &prototypes_.add(symbol ? find_prototype(symbol->name) : std::nullopt, function);
    }
    const Abi abi = environment_->abi();
    write_registers(out, *prototype, registers.size() / abi.long_size,
                    [&](std::size_t i) { return load(&registers[i * abi.long_size], abi.long_size, abi.order); });
}

void ArgumentPrinter::write(TextBuffer& out, std::string_view function, std::span<const std::uint64_t> registers) {
    const auto key = reinterpret_cast<std::uintptr_t>(function.data());
    auto* entry = named_prototypes_.find(key);
    if (entry == nullptr) entry = &named_prototypes_.add({}, key);
    if (entry->first != function) *entry = {std::string{function}, find_prototype(function)};
    write_registers(out, entry->second, registers.size(), [&](std::size_t i) { return registers[i]; });
}

}  // namespace traceevt
