/// @file
/// Bounds on what is asked for. docs/limits.md has those on input.
#pragma once

#include <cstdint>

/// Past one of these, input or a request is refused.
namespace traceevt::limits {

/// The bytes of one sub-buffer.
inline constexpr std::uint32_t kSubBufferSize = 16U << 20;
/// CPUs are numbered below this.
inline constexpr std::uint32_t kCpus = 16384;
/// More threads than this are not started.
inline constexpr unsigned kThreads = 256;

}  // namespace traceevt::limits
