/// @file
/// The header that every ftrace record starts with, the same in all kernels.
#pragma once

#include <traceevt/field.hpp>

/// These need no format, so they serve to pick records before their type is looked up.
/// The caller checks that a payload has `kSize` bytes.
namespace traceevt::common {

/// The bytes that the common fields take.
inline constexpr std::size_t kSize = 8;

/// `common_type`: the id of the record's EventType.
[[nodiscard]] inline std::uint16_t type(const std::byte* payload, ByteOrder order) noexcept {
    return kbuf::load<std::uint16_t>(payload, order);
}

/// `common_flags`: the state of interrupts and rescheduling. A FlagsPrinter spells it.
[[nodiscard]] inline std::uint8_t flags(const std::byte* payload) noexcept {
    return std::to_integer<std::uint8_t>(payload[2]);
}

/// `common_preempt_count`. Since Linux 5.15 its upper four bits count how often migration is disabled.
[[nodiscard]] inline std::uint8_t preempt_count(const std::byte* payload) noexcept {
    return std::to_integer<std::uint8_t>(payload[3]);
}

/// `common_pid`: the thread that was running.
[[nodiscard]] inline std::int32_t pid(const std::byte* payload, ByteOrder order) noexcept {
    return kbuf::load<std::int32_t>(payload + 4, order);
}

}  // namespace traceevt::common
