/// @file
/// The release that these headers belong to.
#pragma once

#include <string_view>
#include <traceevt/error.hpp>

/// The first part of the release's number.
#define TRACEEVT_VERSION_MAJOR 0
/// The second.
#define TRACEEVT_VERSION_MINOR 2
/// The third.
#define TRACEEVT_VERSION_PATCH 0
/// For `#if`: 200 is 0.2.0, and 10203 would be 1.2.3.
#define TRACEEVT_VERSION (TRACEEVT_VERSION_MAJOR * 10000 + TRACEEVT_VERSION_MINOR * 100 + TRACEEVT_VERSION_PATCH)

namespace traceevt {

/// The release of the library that is running, such as `0.2.0`.
[[nodiscard]] TRACEEVT_API std::string_view version() noexcept;

}  // namespace traceevt
