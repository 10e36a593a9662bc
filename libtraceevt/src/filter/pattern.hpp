#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace traceevt {

/// Any number of threads may call one.
using Matcher = std::function<bool(std::string_view)>;

/// A basic POSIX expression that ignores case, as trace-cmd takes. Throws Error if it is not valid.
Matcher regex_matcher(const std::string& expression);
/// `*`, `?` and `[...]`, as the kernel takes them.
Matcher glob_matcher(std::string pattern);

}  // namespace traceevt
