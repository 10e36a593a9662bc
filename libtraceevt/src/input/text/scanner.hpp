// Takes words and numbers from the front of a line. A call that fails may have taken some of it.
#pragma once

#include <array>
#include <cstdint>

#include "base/strings.hpp"

namespace traceevt::text {

class Scanner {
public:
    explicit Scanner(std::string_view text) : at_(text.data()), end_(text.data() + text.size()) {}

    [[nodiscard]] bool is_done() const { return at_ == end_; }
    /// NUL at the end.
    [[nodiscard]] char next() const { return at_ == end_ ? '\0' : *at_; }
    [[nodiscard]] const char* position() const { return at_; }
    [[nodiscard]] std::string_view rest() const { return {at_, end_}; }
    [[nodiscard]] std::string_view since(const char* start) const { return {start, at_}; }
    void skip(std::size_t count) { at_ += count; }

    /// Returns how many there were.
    std::size_t blanks() {
        const char* start = at_;
        while (at_ != end_ && (*at_ == ' ' || *at_ == '\t')) ++at_;
        return static_cast<std::size_t>(at_ - start);
    }
    bool take(char c) {
        if (at_ == end_ || *at_ != c) return false;
        ++at_;
        return true;
    }
    bool take(std::string_view words) {
        if (!rest().starts_with(words)) return false;
        at_ += words.size();
        return true;
    }
    /// Up to the next blank.
    std::string_view word() {
        const char* start = at_;
        while (at_ != end_ && *at_ != ' ' && *at_ != '\t') ++at_;
        return since(start);
    }

    /// Returns how many digits there were: 0 if there are none, or if they do not fit.
    std::size_t decimal(std::uint64_t& value) {
        constexpr std::size_t kAlwaysFit = 19;
        const char* start = at_;
        std::uint64_t sum = 0;
        for (; at_ != end_ && is_digit(*at_); ++at_) sum = 10 * sum + static_cast<unsigned>(*at_ - '0');
        value = sum;
        const std::string_view digits = since(start);
        return digits.size() <= kAlwaysFit || parse_integer<std::uint64_t>(digits) ? digits.size() : 0;
    }
    /// The same without `0x`, in lower case.
    std::size_t hex(std::uint64_t& value) {
        static constexpr auto kDigits = [] {
            std::array<std::int8_t, 256> digits{};
            digits.fill(-1);
            for (std::int8_t i = 0; i < 16; ++i) digits[static_cast<unsigned char>("0123456789abcdef"[i])] = i;
            return digits;
        }();
        const char* start = at_;
        std::uint64_t sum = 0;
        for (; at_ != end_ && kDigits[static_cast<unsigned char>(*at_)] >= 0; ++at_)
            sum = sum << 4 | static_cast<std::uint8_t>(kDigits[static_cast<unsigned char>(*at_)]);
        value = sum;
        return since(start).size() <= 16 ? since(start).size() : 0;
    }
    /// One with an optional minus, which wraps.
    bool integer(std::uint64_t& value) {
        const bool is_negative = take('-');
        if (decimal(value) == 0 || (is_negative && value > 1ULL << 63)) return false;
        if (is_negative) value = 0 - value;
        return true;
    }

private:
    const char* at_;
    const char* end_;
};

/// The nanoseconds in the last digit of a time in seconds that has so many decimals, up to nine.
inline std::uint64_t last_digit_of(std::size_t decimals) {
    static constexpr std::array<std::uint32_t, 10> kSizes{1'000'000'000, 100'000'000, 10'000'000, 1'000'000, 100'000,
                                                          10'000,        1000,        100,        10,        1};
    return kSizes[decimals];
}

}  // namespace traceevt::text
