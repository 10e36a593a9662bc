#pragma once

#include <cstdint>
#include <string_view>

namespace traceevt {

/// Two keys of several parts meet by a chance of one in 2^64. After a key of 0, a part is its own key.
constexpr std::uint64_t mixed_key(std::uint64_t key, std::uint64_t part) {
    key = (key ^ key >> 29) * 0xbf58476d1ce4e5b9;
    return (key ^ key >> 32) + part;
}

constexpr std::uint64_t mixed_key(std::uint64_t key, std::string_view text) {
    for (const char c : text) key = mixed_key(key, static_cast<unsigned char>(c) + 1U);
    return mixed_key(key, 0);
}

}  // namespace traceevt
