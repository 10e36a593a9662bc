// The payload that is made for a perf sample which holds no tracepoint's record.
#pragma once

#include <cstdint>

namespace traceevt::sample_fields {

inline constexpr std::uint32_t kPeriod = 8;
inline constexpr std::uint32_t kIp = 16;
inline constexpr std::uint32_t kAddress = 24;
/// It ends here if the recording has no maps.
inline constexpr std::uint32_t kShortSize = 32;
/// The keys of those two addresses are no fields, since they mean nothing outside the process that reads.
inline constexpr std::uint32_t kKeyDistance = 16;
inline constexpr std::uint32_t kFileOffset = 48;
inline constexpr std::uint32_t kFunction = 56;
inline constexpr std::uint32_t kFile = 60;
inline constexpr std::uint32_t kToFunction = 64;
inline constexpr std::uint32_t kSize = 68;

}  // namespace traceevt::sample_fields
