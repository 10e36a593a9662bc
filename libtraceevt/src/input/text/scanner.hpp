// Takes words and numbers from the front of a line. A call that fails may have taken some of it.
#pragma once

#include <array>
#include <cstdint>

#include "base/strings.hpp"
#include "input/text/runs.hpp"

namespace traceevt::text {

/// Its text has spare bytes.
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
    [[gnu::always_inline]] std::size_t blanks() { return next() > ' ' ? 0 : run(kBlank).size(); }
    [[gnu::always_inline]] bool take(char c) {
        if (at_ == end_ || *at_ != c) return false;
        ++at_;
        return true;
    }
    [[gnu::always_inline]] bool take(std::string_view words) {
        if (rest().size() < words.size() || !is_same({at_, words.size()}, words)) return false;
        at_ += words.size();
        return true;
    }
    /// All characters in a row that pass the test.
    template <class Test>
    [[gnu::always_inline]] std::string_view run(const Test& test) {
        const char* start = at_;
        at_ += run_length(rest(), test);
        return since(start);
    }
    /// Up to the next blank.
    [[gnu::always_inline]] std::string_view word() { return run(kNotBlank); }

    /// Returns how many digits there were: 0 if there are none, or if they do not fit.
    [[gnu::always_inline]] std::size_t decimal(std::uint64_t& value) {
        // Most numbers are short, and a processor that foresees their length need not wait for it.
        const char* start = at_;
        std::uint64_t sum = 0;
        for (; at_ != end_ && at_ - start < 3 && is_digit(*at_); ++at_)
            sum = 10 * sum + static_cast<unsigned>(*at_ - '0');
        value = sum;
        if (!is_digit(next())) return since(start).size();
        at_ = start;
        const std::string_view digits = run(kDigit);
        if (digits.size() > 16) {
            const std::optional<std::uint64_t> number = parse_integer<std::uint64_t>(digits);
            value = number.value_or(0);
            return number ? digits.size() : 0;
        }
        value = digits.size() <= 8 ? decimal_word(digits)
                                   : decimal_word(digits.substr(0, digits.size() - 8)) * 100'000'000 +
                                         decimal_word(digits.substr(digits.size() - 8));
        return digits.size();
    }
    /// The same without `0x`, in lower case.
    [[gnu::always_inline]] std::size_t hex(std::uint64_t& value) {
        const std::string_view digits = run(kHexDigit);
        value = 0;
        if (digits.empty() || digits.size() > 16) return 0;
        value = digits.size() <= 8
                    ? hex_word(digits)
                    : hex_word(digits.substr(0, digits.size() - 8)) << 32 | hex_word(digits.substr(digits.size() - 8));
        return digits.size();
    }
    /// One with an optional minus, which wraps.
    [[gnu::always_inline]] bool integer(std::uint64_t& value) {
        const bool is_negative = take('-');
        if (decimal(value) == 0 || (is_negative && value > 1ULL << 63)) return false;
        if (is_negative) value = 0 - value;
        return true;
    }

private:
    /// One to eight characters, with the last in the top byte.
    static std::uint64_t word_of(std::string_view digits) {
        return load<std::uint64_t>(as_bytes(digits).data(), ByteOrder::Little) << (64 - 8 * digits.size());
    }
    /// Each step joins neighbours, so that three make one number of eight.
    template <std::uint64_t kBase>
    static std::uint64_t joined_digits(std::uint64_t word) {
        word = (word * kBase + (word >> 8)) & 0x00ff00ff00ff00ff;
        word = (word * (kBase * kBase) + (word >> 16)) & 0x0000ffff0000ffff;
        return (word * (kBase * kBase * kBase * kBase) + (word >> 32)) & 0xffffffff;
    }
    static std::uint64_t decimal_word(std::string_view digits) {
        return joined_digits<10>(word_of(digits) & 0x0f0f0f0f0f0f0f0f);
    }
    static std::uint64_t hex_word(std::string_view digits) {
        const std::uint64_t word = word_of(digits);
        return joined_digits<16>((word & 0x0f0f0f0f0f0f0f0f) + (word >> 6 & 0x0101010101010101) * 9);
    }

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
