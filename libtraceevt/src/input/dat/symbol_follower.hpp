#pragma once

#include <atomic>
#include <future>

#include "names/symbol_list.hpp"

namespace traceevt::dat {

/// A `Decompressor::Follower` that reads a section of kallsyms in a thread of its own, while that is being unpacked.
/// Each takes about as long as the other, and all threads of a pass wait for both.
class SymbolFollower {
public:
    void operator()(std::string_view so_far, std::size_t size) noexcept;
    /// What it has read, which may be nothing. Offsets count from the end of the section's size word.
    SymbolList take_list() { return list_.valid() ? list_.get() : SymbolList{}; }

private:
    static constexpr std::size_t kEnded = SIZE_MAX;

    SymbolList follow(const char* section, std::size_t size);

    std::atomic<std::size_t> ready_ = 0;
    std::future<SymbolList> list_;
};

}  // namespace traceevt::dat
