#include "expr/kernel_names.hpp"

#include "base/strings.hpp"
#include "catalog/parts.hpp"

namespace traceevt {
namespace {

CType enum_constant_type(Int128 value) {
    if (value >= INT32_MIN && value <= INT32_MAX) return kInt;
    return value >= 0 && value <= UINT32_MAX ? CType::integer(4, false) : CType::integer(8, value < 0);
}

}  // namespace

const Node* KernelNames::value(std::string_view name) {
    if (name == "NULL") return builder_->constant(0, builder_->pointer_to(kVoid));
    if (const auto fixed = abi_constant(name)) {
        return builder_->constant(static_cast<std::uint64_t>(*fixed), enum_constant_type(*fixed));
    }
    if (SymbolList::is_mark(name)) {
        if (const auto address = parts_of(*catalog_).symbols->mark(name)) {
            return builder_->constant(*address, builder_->string_type());
        }
    }
    for (const auto& btf : *parts_of(*catalog_).btf) {
        const std::optional<Int128> constant = btf->constant(name);
        // A module's plain word, such as NONE, can mean something else in a file that does not hold the event.
        if (constant && (name.contains('_') || btf->find(Btf::Kind::Typedef, "btf_trace_" + type_->name()))) {
            return builder_->constant(low_bits(*constant), enum_constant_type(*constant));
        }
    }
    if (const auto settled = settled_constant(name, *type_))
        return builder_->constant(static_cast<std::uint64_t>(*settled));
    return builder_->unknown("the value of '" + std::string{name} + "' is not in the file");
}

std::optional<CType> KernelNames::declared_in_formats(const std::string& type) {
    constexpr std::size_t kMostSearches = 32;
    if (declared_.size() == kMostSearches && !declared_.contains(type)) return std::nullopt;
    const auto [entry, added] = declared_.try_emplace(type);
    if (!added) return entry->second;
    const std::string declaration = "field:" + type + ' ';
    const auto look_in = [&](const EventType& event) -> std::optional<CType> {
        // These state the size of a slot, or a sign that is made up.
        if (event.system() == "syscalls" || event.system() == "synthetic" ||
            event.system().starts_with("user_events")) {
            return std::nullopt;
        }
        if (!event.text().contains(declaration)) return std::nullopt;
        for (const Field& field : event.fields()) {
            if (field.type == type && field.is_number()) return CType::integer(field.size, field.is_signed);
            if (type == "char" && field.type.starts_with("char[")) return CType::integer(1, field.is_signed);
        }
        return std::nullopt;
    };
    entry->second = look_in(*type_);
    for (const EventType* event : catalog_->event_types()) {
        if (entry->second) break;
        entry->second = look_in(*event);
    }
    return entry->second;
}

bool KernelNames::char_is_signed() {
    return declared_in_formats("char").value_or(CType{}).is_signed;
}

CType KernelNames::typedef_named(std::string_view name) {
    if (const auto declared = declared_in_formats(std::string{name})) return *declared;
    for (const auto& btf : *parts_of(*catalog_).btf) {
        if (const auto id = btf->find(Btf::Kind::Typedef, name)) return builder_->type_from_btf(*btf, *id);
    }
    return {};
}

CType KernelNames::tagged(std::string_view keyword, std::string_view name) {
    if (keyword == "enum") {
        return declared_in_formats("enum " + std::string{name}).value_or(CType::integer(4, false));
    }
    for (const auto& btf : *parts_of(*catalog_).btf) {
        if (const auto id = btf->find(keyword == "union" ? Btf::Kind::Union : Btf::Kind::Struct, name)) {
            return builder_->type_from_btf(*btf, *id);
        }
    }
    return known_struct(name, *catalog_, *type_);
}

}  // namespace traceevt
