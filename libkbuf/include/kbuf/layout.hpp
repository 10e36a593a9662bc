/// @file
/// How a kernel lays out its sub-buffers, and loads in its byte order.
#pragma once

#include <boost/endian/conversion.hpp>
#include <cstddef>
#include <cstdint>
#include <span>

/// Marks what the shared library exports.
#define KBUF_API __attribute__((visibility("default")))

/// Walks ftrace ring-buffer sub-buffers.
namespace kbuf {

/// A view of bytes that someone else owns.
using Bytes = std::span<const std::byte>;

/// That of the traced machine.
enum class ByteOrder : std::uint8_t {
    Little,  ///< As on x86 and most ARM.
    Big,     ///< As on s390x.
};

/// Loads an integer from any address, aligned or not. The caller checks the bounds.
template <class Integer>
[[nodiscard]] inline Integer load(const std::byte* at, ByteOrder order) noexcept {
    using boost::endian::endian_load;
    const auto* bytes = reinterpret_cast<const unsigned char*>(at);
    return order == ByteOrder::Little ? endian_load<Integer, sizeof(Integer), boost::endian::order::little>(bytes)
                                      : endian_load<Integer, sizeof(Integer), boost::endian::order::big>(bytes);
}

/// Loads an unsigned integer of 1, 2, 4 or 8 bytes. The caller checks the bounds.
[[nodiscard]] inline std::uint64_t load(const std::byte* at, std::size_t size, ByteOrder order) noexcept {
    switch (size) {
        case 1: return load<std::uint8_t>(at, order);
        case 2: return load<std::uint16_t>(at, order);
        case 4: return load<std::uint32_t>(at, order);
        default: return load<std::uint64_t>(at, order);
    }
}

/// Facts about the traced kernel, never about the reading host. `events/header_page` states most of them.
struct Layout {
    /// Of headers and payloads alike.
    ByteOrder order = ByteOrder::Little;
    /// The kernel's `long`, which is the size of the commit word: 4 or 8.
    std::uint8_t long_size = 8;
    /// Where records start. 0 means right after the commit word; kernels with forced 8-byte alignment differ.
    std::uint8_t data_offset = 0;
    /// The record header of Linux 2.6.28 to 2.6.30.
    bool old_format = false;
    /// The size of a whole sub-buffer. 0 means as many bytes as are handed in.
    std::uint32_t size = 0;
    /// The `counter` clock, which goes up by 1 for each event. A discarded event's delta of 1 is then a real one.
    bool counts_events = false;

    /// The bytes before the first record.
    [[nodiscard]] constexpr std::size_t header_size() const noexcept {
        return data_offset > 8U + long_size ? data_offset : 8U + long_size;
    }
};

}  // namespace kbuf
