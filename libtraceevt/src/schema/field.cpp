#include <traceevt/field.hpp>

#include "base/bytes.hpp"

namespace traceevt {

std::optional<Bytes> Field::bytes(Bytes payload) const noexcept {
    if (std::uint64_t{offset} + size > payload.size()) return std::nullopt;
    if (storage == Storage::Inline) return payload.subspan(offset, size);
    if (storage == Storage::Tail) return payload.subspan(offset);
    if (storage == Storage::OldDynamic) {
        const std::size_t start = load<std::uint16_t>(&payload[offset], order);
        if (start > payload.size()) return std::nullopt;
        return as_bytes(until_nul(as_text(payload.subspan(start))));
    }
    const auto location = load<std::uint32_t>(&payload[offset], order);
    const std::size_t start = (location & 0xffffU) + (storage == Storage::Relative ? offset + 4 : 0);
    const std::size_t length = location >> 16;
    if (length == 0) return payload.first(0);
    if (start + length > payload.size()) return std::nullopt;
    return payload.subspan(start, length);
}

Field Field::string(std::size_t index) const {
    return {.offset = offset + 4 * static_cast<std::uint32_t>(index),
            .size = 4,
            .kind = Kind::String,
            .storage = storage,
            .order = order};
}

std::optional<std::string_view> Field::text(Bytes payload) const noexcept {
    const std::optional<Bytes> value = bytes(payload);
    return value ? std::optional{until_nul(as_text(*value))} : std::nullopt;
}

}  // namespace traceevt
