// trace-cmd indents the function tracer's lines. It goes by names: a function is one level below the first place
// that its caller has in the CPU's list.
#pragma once

#include <mutex>
#include <unordered_map>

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
        if (slots_.empty()) [[unlikely]] {
            slots_.resize(1U << kBits);
        }
        Slot* pair = &slots_[address * 0x9e3779b97f4a7c15 >> (64 - kBits) & ~std::uint64_t{1}];
        if (pair[0].address == address) [[likely]] {
            return pair[0].number;
        }
        return pair[1].address == address ? pair[1].number : look_up(pair, address);
    }

private:
    static constexpr unsigned kBits = 15;
    struct Slot {
        std::uint64_t address = 0;
        std::uint32_t number = NameNumbers::kNone;
    };

    std::uint32_t look_up(Slot* pair, std::uint64_t address);

    const Environment* environment_;
    NameNumbers* names_;
    std::vector<Slot> slots_;
};

/// One CPU's list, for the serial step.
class CallDepth {
public:
    std::size_t level_of(std::uint32_t function, std::uint32_t parent);

private:
    /// The C library searches these with vector instructions.
    std::wstring names_;
};

}  // namespace traceevt
