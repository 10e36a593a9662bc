#include "expr/slice.hpp"

namespace traceevt {
namespace {

constexpr std::uint64_t mask_of_width(unsigned count) {
    return count >= 64 ? UINT64_MAX : (1ULL << count) - 1;
}

Slice loaded(std::uint32_t offset, std::uint32_t size, bool is_signed, ByteOrder order) {
    const std::uint32_t window = std::max(offset + size, 8U) - 8;
    const std::uint32_t before = offset - window;
    return {.mask = is_signed ? UINT64_MAX : mask_of_width(8 * size),
            .offset = window,
            .left = static_cast<std::uint8_t>(8 * (order == ByteOrder::Big ? before : 8 - before - size)),
            .right = static_cast<std::uint8_t>(64 - 8 * size)};
}

std::optional<Slice> converted(Slice slice, const CType& type) {
    const unsigned bits = 8 * type.size;
    if (type.is_bool || bits == 0) return std::nullopt;
    if (!type.is_signed || bits == 64) {
        slice.mask &= mask_of_width(bits);
        return slice;
    }
    if (slice.mask <= mask_of_width(bits - 1)) return slice;
    if ((slice.mask & mask_of_width(bits)) != mask_of_width(bits)) return std::nullopt;
    const unsigned width = 64U - slice.right;
    if (width > bits) {
        slice.left = static_cast<std::uint8_t>(slice.left + width - bits);
        slice.right = static_cast<std::uint8_t>(64 - bits);
    }
    slice.mask = UINT64_MAX;
    return slice;
}

std::optional<Slice> shifted(Slice slice, std::uint64_t count, const CType& type) {
    if (count >= 8ULL * type.size || slice.right + count > 63) return std::nullopt;
    slice.right = static_cast<std::uint8_t>(slice.right + count);
    slice.mask = type.is_signed ? static_cast<std::uint64_t>(static_cast<std::int64_t>(slice.mask) >> count)
                                : slice.mask >> count;
    return slice;
}

/// An element of an array field, at an index that is a constant.
std::optional<Slice> element(const Node& node, ByteOrder order) {
    const bool indexed = node[0].op == Op::Advance && node[0][1].is_constant();
    const Node& array = (indexed ? node[0][0] : node[0]).uncast();
    const std::uint64_t offset = indexed ? node[0][1].value : 0;
    if (array.op != Op::Bytes || array.field->storage != Field::Storage::Inline) return std::nullopt;
    if (offset > array.field->size || offset + node.type.size > array.field->size) return std::nullopt;
    return loaded(array.field->offset + static_cast<std::uint32_t>(offset), node.type.size, node.type.is_signed, order);
}

}  // namespace

Slice Slice::of(const Field& field) {
    return loaded(field.value_offset(), field.value_size, field.is_signed, field.order);
}

std::optional<Slice> Slice::of(const Node& node, ByteOrder order) {
    if (node.op == Op::Load) {
        return loaded(static_cast<std::uint32_t>(node.value), node.type.size, node.type.is_signed, order);
    }
    if (node.op == Op::Dereference) return element(node, order);
    const bool with_constant = (node.op == Op::And || node.op == Op::ShiftRight) && node[1].is_constant();
    std::optional<Slice> inner = node.op == Op::Convert || with_constant ? of(node[0], order) : std::nullopt;
    if (!inner) return std::nullopt;
    if (node.op == Op::Convert) return converted(*inner, node.type);
    if (node.op == Op::ShiftRight) return shifted(*inner, node[1].value, node.type);
    inner->mask &= node[1].value;
    return inner;
}

}  // namespace traceevt
