#pragma once

#include "expr/node.hpp"

namespace traceevt {

/// A field with its casts, shifts and masks, read with no branch: one load of 8 bytes, two shifts and a mask.
/// The 8 bytes end where the field does, so nothing past the record is read.
struct Slice {
    std::uint64_t mask = UINT64_MAX;
    std::uint32_t offset = 0;
    std::uint8_t left = 0;
    std::uint8_t right = 0;

    /// Nothing if the expression does more than that.
    static std::optional<Slice> of(const Node& node, ByteOrder order);
    static Slice of(const Field& field);

    bool operator==(const Slice&) const = default;

    /// The bytes that a payload must have.
    [[nodiscard]] std::uint32_t end() const { return offset + 8; }
    [[nodiscard]] [[gnu::always_inline]] std::uint64_t read(const std::byte* payload, ByteOrder order) const {
        const auto top = static_cast<std::int64_t>(load<std::uint64_t>(payload + offset, order) << left);
        return static_cast<std::uint64_t>(top >> right) & mask;
    }
};

}  // namespace traceevt
