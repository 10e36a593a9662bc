// A function's parameters as C declares them, from BTF.
#include <fmt/core.h>

#include "catalog/parts.hpp"

namespace traceevt {
namespace {

/// It ends in a space or a star, so that a name can follow.
std::string declared_type(const Btf& btf, std::uint32_t id, unsigned depth = 0) {
    using enum Btf::Kind;
    constexpr unsigned kDeepest = 32;
    if (depth == kDeepest) return "? ";
    const Btf::Type type = btf.type(id);
    const auto target = [&] { return declared_type(btf, type.target, depth + 1); };
    switch (type.kind) {
        case Void:
        case Prototype: return "void ";
        case Pointer:
        case Array: return target() + '*';
        case Const: return btf.type(type.target).kind == Pointer ? target() + "const " : "const " + target();
        case Volatile: return "volatile " + target();
        case Restrict:
        case TypeTag: return target();
        case Struct:
        case Forward: return fmt::format("struct {} ", type.name);
        case Union: return fmt::format("union {} ", type.name);
        case Enum:
        case Enum64: return fmt::format("enum {} ", type.name);
        default: return fmt::format("{} ", type.name);
    }
}

}  // namespace

std::optional<std::vector<std::string>> Catalog::parameters_of(std::string_view function) const {
    for (const auto& btf : *parts_->btf) {
        const std::optional<std::uint32_t> id = btf->find(Btf::Kind::Function, function);
        if (!id) continue;
        std::vector<std::string> declarations;
        for (const Btf::Item& item : btf->items(btf->type(btf->type(*id).target)))
            declarations.push_back(item.type == 0 ? "..." : declared_type(*btf, item.type).append(item.name));
        return declarations;
    }
    return std::nullopt;
}

}  // namespace traceevt
