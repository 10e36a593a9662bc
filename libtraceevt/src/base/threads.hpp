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

/// Whether this thread is one of several in a `run_on_threads`. Work that those would wait for may then start a thread.
bool is_one_of_several_threads();

}  // namespace traceevt
