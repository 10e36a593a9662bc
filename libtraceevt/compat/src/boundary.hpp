// What crossing into C takes.
#pragma once

#include <bit>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <ranges>
#include <traceevt/field.hpp>

namespace traceevt::compat {

inline constexpr ByteOrder kHostOrder = std::endian::native == std::endian::big ? ByteOrder::Big : ByteOrder::Little;

/// No exception may reach a C caller.
template <class Result, class Work>
Result or_else(Result failure, Work&& work) noexcept {
    try {
        return work();
    } catch (const std::exception&) {
        return failure;
    }
}

inline const std::byte* byte_pointer(const void* data) {
    return static_cast<const std::byte*>(data);
}

inline Bytes bytes_at(const void* data, int size) {
    return {byte_pointer(data), size < 0 ? 0 : static_cast<std::size_t>(size)};
}

/// Callers pass the size of a buffer, in which the text may end early.
inline std::string_view text_at(const void* data, std::size_t size) {
    const std::string_view text{static_cast<const char*>(data), size};
    return text.substr(0, text.find('\0'));
}

/// The C calls hand the caller's own bytes back without `const`.
inline void* writable(const std::byte* data) {
    return const_cast<std::byte*>(data);
}

/// Pointers to the items, and a null one, for the caller to `free`.
template <class Item, class Items, class Pointer>
Item** malloc_list(Items&& items, Pointer pointer) {
    auto** list = static_cast<Item**>(std::malloc((std::ranges::size(items) + 1) * sizeof(Item*)));
    if (list == nullptr) return nullptr;
    Item** end = list;
    for (auto& item : items) *end++ = pointer(item);
    *end = nullptr;
    return list;
}

}  // namespace traceevt::compat
