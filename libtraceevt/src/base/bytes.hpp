// Bytes seen as text and back, integer widths, and stores in a foreign byte order.
#pragma once

#include <cstring>
#include <kbuf/layout.hpp>
#include <string>
#include <string_view>

#ifndef __SIZEOF_INT128__
#include <boost/multiprecision/cpp_int.hpp>
#endif

namespace traceevt {

using kbuf::ByteOrder;
using kbuf::Bytes;
using kbuf::load;

#ifdef __SIZEOF_INT128__
__extension__ using Int128 = __int128;
__extension__ using UInt128 = unsigned __int128;
#else
using Int128 = boost::multiprecision::int128_t;
using UInt128 = boost::multiprecision::uint128_t;
#endif

/// The value modulo 2^64. Use it, and not a cast, for one that may not fit: Boost's casts saturate or throw.
inline std::uint64_t low_bits(const Int128& value) {
    const auto size = static_cast<std::uint64_t>((value < 0 ? -value : value) & UINT64_MAX);
    return value < 0 ? 0 - size : size;
}

inline constexpr std::size_t kCacheLine = 64;

inline Bytes as_bytes(std::string_view text) {
    return {reinterpret_cast<const std::byte*>(text.data()), text.size()};
}

inline std::string_view as_text(Bytes bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline std::string_view until_nul(std::string_view text) {
    return text.substr(0, text.find('\0'));
}

/// Cuts a value to `size` bytes and extends it to 64 bits again.
constexpr std::uint64_t narrowed(std::uint64_t value, std::size_t size, bool is_signed) {
    if (size == 0 || size >= 8) return value;
    const std::size_t spare = 64 - 8 * size;
    return is_signed ? static_cast<std::uint64_t>(static_cast<std::int64_t>(value << spare) >> spare)
                     : value << spare >> spare;
}

constexpr bool is_integer_size(std::uint64_t size) {
    return size == 1 || size == 2 || size == 4 || size == 8;
}

/// The lesser of two sizes, one of which comes from a file and may not fit a 32-bit host's `size_t`.
constexpr std::size_t at_most(std::size_t most, std::uint64_t size) {
    return size < most ? static_cast<std::size_t>(size) : most;
}

constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t multiple) {
    return (value + multiple - 1) / multiple * multiple;
}

template <class Integer>
void store(void* at, Integer value, ByteOrder order) {
    value = order == ByteOrder::Little ? boost::endian::native_to_little(value) : boost::endian::native_to_big(value);
    std::memcpy(at, &value, sizeof value);
}

template <class Integer>
void append_integer(std::string& out, Integer value, ByteOrder order) {
    out.resize(out.size() + sizeof value);
    store(&out[out.size() - sizeof value], value, order);
}

}  // namespace traceevt
