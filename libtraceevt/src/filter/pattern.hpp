#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace traceevt {

/// Any number of threads may call one. Its time grows no faster than the text's length.
using Matcher = std::function<bool(std::string_view)>;

enum class Anchoring : std::uint8_t { Anywhere, Whole };

/// A basic POSIX expression that ignores case, as trace-cmd takes. Throws Error if it is not valid, or past a limit.
Matcher regex_matcher(const std::string& expression, Anchoring anchoring = Anchoring::Anywhere);
/// `*`, `?` and `[...]`, as the kernel takes them.
Matcher glob_matcher(std::string pattern);

}  // namespace traceevt
