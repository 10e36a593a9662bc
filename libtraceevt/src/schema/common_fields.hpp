// What the library itself knows of the header that every ftrace record starts with.
#pragma once

#include <traceevt/common_fields.hpp>
#include <traceevt/event_type.hpp>

#include "base/bytes.hpp"

namespace traceevt::common {

// Bits of common_flags.
inline constexpr unsigned kIrqsOff = 0x01;
/// Up to Linux 6.12 this bit meant that the interrupt state was not known.
inline constexpr unsigned kLazyResched = 0x02;
inline constexpr unsigned kNeedResched = 0x04;
inline constexpr unsigned kHardIrq = 0x08;
inline constexpr unsigned kSoftIrq = 0x10;
inline constexpr unsigned kPreemptResched = 0x20;
inline constexpr unsigned kNmi = 0x40;
inline constexpr unsigned kBottomHalvesOff = 0x80;

/// The format lines of these fields, for event types that no kernel describes.
inline constexpr std::string_view kFormatLines =
    "\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n"
    "\tfield:unsigned char common_flags;\toffset:2;\tsize:1;\tsigned:0;\n"
    "\tfield:unsigned char common_preempt_count;\toffset:3;\tsize:1;\tsigned:0;\n"
    "\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;\n\n";

/// An event that was read from text has its body in one of these. The second is for one that was printed with no name.
inline constexpr std::string_view kBody = "common_text";
inline constexpr std::string_view kUnnamedBody = "common_line";

}  // namespace traceevt::common

namespace traceevt {

/// How much of `common_flags` and `common_preempt_count` is the kernel's: neither, the first, or both.
enum class KnownFlags : std::uint8_t { None, Bits, All };

/// Null unless its events bring their text along. Their functions are then known by name alone.
inline const Field* body_of(const EventType& type) {
    const std::span<const Field> fields = type.fields();
    return fields.size() > 4 && (fields[4].name == common::kBody || fields[4].name == common::kUnnamedBody) ? &fields[4]
                                                                                                            : nullptr;
}

/// Whether its records are the stacks of the events before them.
inline bool is_stack(const EventType& type) {
    return type.system() == "ftrace" && (type.name() == "kernel_stack" || type.name() == "user_stack");
}

}  // namespace traceevt
