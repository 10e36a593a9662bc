// Field numbers of Perfetto's trace format, from the .proto files under protos/perfetto in its source.
#pragma once

#include <cstdint>
#include <string_view>
#include <traceevt/event_type.hpp>

namespace traceevt::perfetto {

// Each group is one message.
inline constexpr std::uint32_t kTracePacket = 1;

inline constexpr std::uint32_t kPacketFtraceEvents = 1;
inline constexpr std::uint32_t kPacketTimestamp = 8;
inline constexpr std::uint32_t kPacketSequenceId = 10;
inline constexpr std::uint32_t kPacketInternedData = 12;
inline constexpr std::uint32_t kPacketSequenceFlags = 13;
inline constexpr std::uint32_t kPacketSystemInfo = 45;
inline constexpr std::uint32_t kPacketTaskRename = 120;

inline constexpr std::uint32_t kBundleCpu = 1;
inline constexpr std::uint32_t kBundleEvent = 2;
inline constexpr std::uint32_t kBundleLostEvents = 3;

inline constexpr std::uint32_t kEventTimestamp = 1;
inline constexpr std::uint32_t kEventPid = 2;
inline constexpr std::uint32_t kEventGeneric = 327;

inline constexpr std::uint32_t kGenericName = 1;
inline constexpr std::uint32_t kGenericField = 2;

inline constexpr std::uint32_t kFieldName = 1;
inline constexpr std::uint32_t kFieldText = 3;
inline constexpr std::uint32_t kFieldSigned = 4;
inline constexpr std::uint32_t kFieldUnsigned = 5;

inline constexpr std::uint32_t kInternedKernelSymbols = 26;

inline constexpr std::uint32_t kStringId = 1;
inline constexpr std::uint32_t kStringText = 2;

inline constexpr std::uint32_t kRenameThread = 1;
inline constexpr std::uint32_t kRenameName = 2;

inline constexpr std::uint32_t kSystemUtsname = 1;

inline constexpr std::uint32_t kUtsnameSystem = 1;
inline constexpr std::uint32_t kUtsnameRelease = 3;
inline constexpr std::uint32_t kUtsnameMachine = 4;

/// A value of `kPacketSequenceFlags`. Perfetto takes no interned data on a sequence until it has seen it.
inline constexpr std::uint32_t kIncrementalStateCleared = 1;

/// An event that Perfetto has a message for, and makes tracks from.
struct KnownEvent {
    std::string_view system;
    std::string_view name;
    /// Its field in FtraceEvent.
    std::uint32_t number;
    /// The kernel's names for the message's fields 1, 2 and so on. `$` marks text, and `?` one that may be missing.
    std::string_view fields;
};

/// Null if there is none.
const KnownEvent* known_event(const EventType& type);

}  // namespace traceevt::perfetto
