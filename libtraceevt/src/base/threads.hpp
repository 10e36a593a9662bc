#pragma once

#include <cstdint>
#include <functional>

namespace traceevt {

/// The threads that fit a limit on the address space.
std::uint64_t affordable_threads();
/// The cores that this process may use.
unsigned available_cores();

/// Calls `work` on up to `threads` threads, this one among them. If one throws, `stop` is called, and the first
/// exception is thrown here once all have returned.
void run_on_threads(unsigned threads, const std::function<void()>& work, const std::function<void()>& stop);

}  // namespace traceevt
