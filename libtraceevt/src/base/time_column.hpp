#pragma once

#include <array>

#include "base/time_text.hpp"

namespace traceevt {

/// A record's time as both layouts have it: `%5llu.%06llu`, rounded, or with nine decimals.
class TimeColumn {
public:
    static constexpr std::size_t kRoom = 2 * kCopyStep;

    explicit TimeColumn(bool nanoseconds) : nanoseconds_(nanoseconds), rounding_(nanoseconds ? 0 : kMicrosecond / 2) {}

    [[gnu::always_inline]] char* write(char* at, std::uint64_t time) { return write_truncated(at, time + rounding_); }

    [[gnu::always_inline]] char* write_truncated(char* at, std::uint64_t time) {
        if (time - second_ > last_fraction_) [[unlikely]] {
            start_second(time);
        }
        return write(at, time, spell(time - second_));
    }

    /// Whether `write` would start with the same seconds as it last did.
    [[nodiscard]] bool is_in_same_second(std::uint64_t time) const {
        return time + rounding_ - second_ <= last_fraction_;
    }
    /// For such a time, `write` in two steps: first the characters that take longest to work out.
    [[nodiscard]] [[gnu::always_inline]] std::uint64_t last_digits(std::uint64_t time) const {
        return spell(time + rounding_ - second_);
    }
    [[gnu::always_inline]] char* write(char* at, std::uint64_t time, std::uint64_t last_digits) const {
        // The most seconds that 64 bits hold have 11 digits.
        std::memcpy(at, seconds_.data(), 16);
        at += size_;
        if (nanoseconds_) *at++ = static_cast<char>('0' + static_cast<std::uint32_t>(time - second_) / kLastEight);
        store(at, last_digits, ByteOrder::Little);
        return at + (nanoseconds_ ? 8 : 6);
    }

    static char* write_unknown(char* at) { return write_text(at, "           ?"); }
    /// `%12llu`, for a clock that does not count nanoseconds.
    static char* write_ticks(char* at, std::uint64_t time) { return write_aligned(at, time, 12); }

private:
    static constexpr std::uint32_t kLastEight = digits::kHundredMillion;

    [[nodiscard]] [[gnu::always_inline]] std::uint64_t spell(std::uint64_t fraction) const {
        const auto nanoseconds = static_cast<std::uint32_t>(fraction);
        return nanoseconds_ ? fixed_decimal(nanoseconds % kLastEight, 8)
                            : fixed_decimal(nanoseconds / std::uint32_t{kMicrosecond}, 6);
    }

    static char* write_aligned(char* at, std::uint64_t value, std::size_t width) {
        std::array<char, kRoom> text{};
        const auto size = static_cast<std::size_t>(write_decimal(text.data(), value) - text.data());
        return write_padded(write_spaces(at, width - std::min(width, size)), text.data(), size);
    }

    void start_second(std::uint64_t time) {
        second_ = time / kSecond * kSecond;
        last_fraction_ = std::min(kSecond - 1, UINT64_MAX - second_);
        size_ = static_cast<std::size_t>(write_text(write_aligned(seconds_.data(), time / kSecond, 5), ".") -
                                         seconds_.data());
    }

    bool nanoseconds_;
    std::uint64_t rounding_;
    std::uint64_t second_ = 0;
    std::uint64_t last_fraction_ = kSecond - 1;
    std::array<char, kRoom> seconds_{"    0."};
    std::size_t size_ = 6;
};

}  // namespace traceevt
