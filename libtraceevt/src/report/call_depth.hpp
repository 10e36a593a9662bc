// trace-cmd indents the function tracer's lines. It goes by names: a function is one level below the first place
// that its caller has in the CPU's list.
#pragma once

#include <mutex>
#include <unordered_map>

#include "base/cache.hpp"
#include "print/environment.hpp"
#include "report/setup.hpp"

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

    /// In any thread. Marks function records as Pending, and gives each its CallNames. False if there is none.
    bool prepare(std::span<Record> records, const ReportSetup::File& file);

private:
    [[gnu::always_inline]] std::uint32_t number_of(std::uint64_t address) {
        const std::uint32_t* number = numbers_.find(address);
        return number != nullptr ? *number : look_up(address);
    }
    [[gnu::noinline]] std::uint32_t look_up(std::uint64_t address);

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
    static constexpr std::size_t kDeepest = 1024;

    CallLevel level_of(CallNames call) {
        if (call.parent == NameNumbers::kNone) return {};
        if (!places_) [[unlikely]] {
            places_ = std::make_unique<Places>();
        }
        std::size_t level = find(call.parent);
        if (level >= kDeepest) [[unlikely]] {
            put(level = 0, call.parent);
        }
        if (call.function != NameNumbers::kNone) put(level + 1, call.function);
        return {level};
    }

private:
    /// A bit for each of the first levels, for all names whose numbers end alike. It saves a search of the list.
    using Places = std::array<std::uint64_t, 256>;
    static constexpr std::size_t kPlacedLevels = 64;

    std::uint64_t& places_of(std::uint32_t name) { return (*places_)[name % places_->size()]; }

    /// Its first level, or `kDeepest`.
    std::size_t find(std::uint32_t name) {
        for (std::uint64_t levels = places_of(name); levels != 0; levels &= levels - 1) {
            const auto level = static_cast<std::size_t>(std::countr_zero(levels));
            if (names_[level] == name) return level;
        }
        const std::size_t level = names_.find(static_cast<char32_t>(name), kPlacedLevels);
        return std::min(level, kDeepest);
    }

    void put(std::size_t level, std::uint32_t name) {
        if (level == names_.size()) names_.push_back(NameNumbers::kNone);
        const std::uint32_t before = std::exchange(names_[level], static_cast<char32_t>(name));
        if (level >= kPlacedLevels) return;
        places_of(before) &= ~(1ULL << level);
        places_of(name) |= 1ULL << level;
    }

    std::u32string names_;
    std::unique_ptr<Places> places_;
};

}  // namespace traceevt
