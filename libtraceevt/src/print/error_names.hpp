#pragma once

#include <cstdint>
#include <string_view>

namespace traceevt {

/// `ENOENT` for 2, in the numbering that most architectures share. Empty if there is no name.
std::string_view error_name(std::uint64_t number);

}  // namespace traceevt
