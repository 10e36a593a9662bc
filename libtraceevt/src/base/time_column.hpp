#pragma once

#include <array>

#include "base/time_text.hpp"

namespace traceevt {

/// A record's time as both layouts have it: `%5llu.%06llu`, rounded, or with nine decimals.
class TimeColumn {
public:
    static constexpr std::size_t kRoom = 2 * kCopyStep;

    explicit TimeColumn(bool nanoseconds) : nanoseconds_(nanoseconds) {}

    [[gnu::always_inline]] char* write(char* at, std::uint64_t time) {
        return write_truncated(at, nanoseconds_ ? time : time + kMicrosecond / 2);
    }

    [[gnu::always_inline]] char* write_truncated(char* at, std::uint64_t time) {
        if (time - second_ >= kSecond || time < second_) [[unlikely]] {
            start_second(time);
        }
        at = write_padded(at, seconds_.data(), size_);
        const auto fraction = static_cast<std::uint32_t>(time - second_);
        if (!nanoseconds_) return write_fixed_decimal(at, fraction / kMicrosecond, 6);
        *at = static_cast<char>('0' + fraction / digits::kHundredMillion);
        return write_fixed_decimal(at + 1, fraction % digits::kHundredMillion, 8);
    }

    /// `%12llu`, for a clock that does not count nanoseconds.
    static char* write_unknown(char* at) { return write_text(at, "           ?"); }
    static char* write_ticks(char* at, std::uint64_t time) { return write_aligned(at, time, 12); }

private:
    static char* write_aligned(char* at, std::uint64_t value, std::size_t width) {
        std::array<char, kRoom> text{};
        const auto size = static_cast<std::size_t>(write_decimal(text.data(), value) - text.data());
        return write_padded(write_spaces(at, width - std::min(width, size)), text.data(), size);
    }

    void start_second(std::uint64_t time) {
        second_ = time / kSecond * kSecond;
        size_ = static_cast<std::size_t>(write_text(write_aligned(seconds_.data(), time / kSecond, 5), ".") -
                                         seconds_.data());
    }

    bool nanoseconds_;
    std::uint64_t second_ = 0;
    std::array<char, kRoom> seconds_{"    0."};
    std::size_t size_ = 6;
};

}  // namespace traceevt
