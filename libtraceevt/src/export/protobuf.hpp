// protozero's writer moves a nested message each time that it closes one. For what is written once for each event,
// these work out the lengths first, and use only its varints.
#pragma once

#include <protozero/types.hpp>
#include <protozero/varint.hpp>

#include "base/text_buffer.hpp"

namespace traceevt::protobuf {

/// Room for a tag and a varint.
inline constexpr std::size_t kFieldRoom = 16;

[[gnu::always_inline]] inline char* write_varint(char* at, std::uint64_t value) {
    return at + protozero::add_varint_to_buffer(at, value);
}

[[gnu::always_inline]] inline char* write_tag(char* at, std::uint32_t field, protozero::pbf_wire_type type) {
    return write_varint(at, field << 3 | static_cast<std::uint32_t>(type));
}

[[gnu::always_inline]] inline char* write_number(char* at, std::uint32_t field, std::uint64_t value) {
    return write_varint(write_tag(at, field, protozero::pbf_wire_type::varint), value);
}

/// What stands before a string or a message of `size` bytes.
[[gnu::always_inline]] inline char* write_opening(char* at, std::uint32_t field, std::size_t size) {
    return write_varint(write_tag(at, field, protozero::pbf_wire_type::length_delimited), size);
}

constexpr std::size_t varint_size(std::uint64_t value) {
    return static_cast<std::size_t>(70 - std::countl_zero(value | 1)) / 7;
}

constexpr std::size_t number_size(std::uint32_t field, std::uint64_t value) {
    return varint_size(field << 3) + varint_size(value);
}

/// Of a string or a message, with its opening.
constexpr std::size_t nested_size(std::uint32_t field, std::size_t size) {
    return number_size(field, size) + size;
}

}  // namespace traceevt::protobuf
