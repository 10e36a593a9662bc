// The part of the Builder that knows structs.
#include "base/strings.hpp"
#include "expr/builder.hpp"
#include "names/btf.hpp"

namespace traceevt {
namespace {

constexpr int kDeepestType = 8;

/// Looks inside unnamed structs and unions too.
std::optional<Btf::Item> find_member(const Btf& btf, std::uint32_t id, std::string_view name, int& budget) {
    const Btf::Type type = btf.resolved(id);
    if ((type.kind != Btf::Kind::Struct && type.kind != Btf::Kind::Union) || --budget < 0) return std::nullopt;
    for (const Btf::Item& item : btf.items(type)) {
        if (item.name == name) return item;
        if (auto inner = item.name.empty() ? find_member(btf, item.type, name, budget) : std::nullopt) {
            inner->value += item.value;
            return inner;
        }
    }
    return std::nullopt;
}

/// Each is an `int` or a bit-field of one, which `type` is set to.
std::optional<Btf::Item> member_in_layout(std::string_view layout, std::string_view name, CType& type) {
    for (std::string_view member : split(layout, ' ')) {
        if (take_until(member, '@') != name) continue;
        const std::uint64_t offset = parse_integer<std::uint64_t>(take_until(member, ':')).value_or(0);
        type = CType::integer(4, take_prefix(member, "-"));
        return Btf::Item{.value = offset,
                         .bits = static_cast<std::uint8_t>(parse_integer<unsigned>(member).value_or(0) % 32)};
    }
    return std::nullopt;
}

}  // namespace

CType Builder::type_from_btf(const Btf& btf, std::uint32_t id, int depth) {
    if (depth > kDeepestType) return {};
    const Btf::Type type = btf.resolved(id);
    switch (type.kind) {
        case Btf::Kind::Int:
        case Btf::Kind::Enum:
        case Btf::Kind::Enum64: return is_integer_size(type.size) ? CType::integer(type.size, type.is_signed) : CType{};
        case Btf::Kind::Pointer:
            return pointer_to(type.target == 0 ? kVoid : type_from_btf(btf, type.target, depth + 1));
        case Btf::Kind::Array: {
            const CType element = type_from_btf(btf, type.target, depth + 1);
            return array_of(element, element.size * type.count);
        }
        case Btf::Kind::Struct:
        case Btf::Kind::Union: return {.kind = CType::Kind::Struct, .size = type.size, .btf = &btf, .btf_id = type.id};
        default: return {};
    }
}

const Node* Builder::bits_of(const Node* whole, std::uint64_t offset, unsigned width, const CType& type) {
    const std::uint64_t total = 8ULL * whole->type.size;
    if (!type.is_integer() || total > 64 || offset + width > total) return unknown("a member lies outside its struct");
    const std::uint64_t lowest = abi_.order == ByteOrder::Little ? offset : total - offset - width;
    const Node* number = add({.op = Op::Convert, .type = type.is_signed ? kInt64 : kUInt64, .children = {whole}});
    const Node* top = binary(Op::ShiftLeft, number, constant(64 - lowest - width));
    return convert(binary(Op::ShiftRight, top, constant(64 - width)), type);
}

const Node* Builder::member(const Node* operand, std::string_view name) {
    // Before Linux 4.10 ktime_t was a union around this one number.
    if (name == "tv64" && operand->type.is_integer()) return operand;
    const CType& whole = operand->type;
    int budget = 64;
    CType type;
    const auto item = whole.btf == nullptr ? member_in_layout(whole.layout, name, type)
                                           : find_member(*whole.btf, whole.btf_id, name, budget);
    if (!item) return unknown("the place of the member '" + std::string{name} + "' is not in the file");
    if (whole.btf != nullptr) type = type_from_btf(*whole.btf, item->type);
    const unsigned width = item->bits != 0 ? item->bits : 8 * type.size;
    if (operand->op == Op::Variable) return bits_of(operand, item->value, width, type);

    const std::uint64_t unit = item->bits != 0 && type.size != 0 ? 8ULL * type.size : 8;
    const Node* offset = constant(item->value / unit * unit / 8, kInt64);
    const Node* value = dereference(add({.op = Op::Advance, .type = pointer_to(type), .children = {operand, offset}}));
    return item->bits == 0 ? value : bits_of(value, item->value % unit, width, type);
}

}  // namespace traceevt
