// trace-cmd indents the function tracer's lines. It goes by names: a function is one level below the first place
// that its caller has in the CPU's list.
#pragma once

#include <mutex>
#include <unordered_map>

#include "base/cache.hpp"
#include "print/environment.hpp"

namespace traceevt {

/// Gives equal names equal numbers, for all threads.
class NameNumbers {
public:
    /// Stands for an address that has no symbol.
    static constexpr std::uint32_t kNone = 0;

    std::uint32_t number_of(std::string_view name);

private:
    std::mutex mutex_;
    std::unordered_map<std::string_view, std::uint32_t> numbers_;
};

/// One thread's way from an address to the number of its symbol's name.
class AddressNumbers {
public:
    AddressNumbers(const Environment& environment, NameNumbers& names) : environment_(&environment), names_(&names) {}

    [[gnu::always_inline]] std::uint32_t number_of(std::uint64_t address) {
        const std::uint32_t* number = numbers_.find(address);
        return number != nullptr ? *number : look_up(address);
    }

private:
    std::uint32_t look_up(std::uint64_t address);

    const Environment* environment_;
    NameNumbers* names_;
    Cache<std::uint32_t, 17> numbers_;
};

/// A function record's annotation until the serial step: the numbers of two names.
struct CallNames {
    std::uint32_t function = NameNumbers::kNone;
    std::uint32_t parent = NameNumbers::kNone;
};

/// Its annotation after that.
struct CallLevel {
    std::size_t level = 0;
};

/// One CPU's list, for the serial step.
class CallDepth {
public:
    CallLevel level_of(CallNames call);

private:
    /// The C library searches these with vector instructions.
    std::wstring names_;
};

}  // namespace traceevt
