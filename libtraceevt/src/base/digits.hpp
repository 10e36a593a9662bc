// Integers as text, for every per-event output. Each writer stores whole words, so it may write up to 8 bytes past
// the end that it returns.
#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "base/bytes.hpp"

namespace traceevt {

/// Room for any 64-bit integer in any base, with its sign or prefix.
inline constexpr std::size_t kNumberRoom = 24;

namespace digits {

inline constexpr std::uint64_t kEachByte = 0x0101010101010101;
inline constexpr std::uint64_t kHundredMillion = 100'000'000;

/// The 4 decimal digits of each number below 10^4, one to a byte, the first in the lowest.
[[gnu::visibility("hidden")]] extern const std::array<std::uint32_t, 10000> kFourDigits;

/// The same for the 8 digits of a value below 10^8.
[[gnu::always_inline]] inline std::uint64_t spread_decimal(std::uint32_t value) {
    const std::uint32_t high = value / 10000;
    return kFourDigits[high] | std::uint64_t{kFourDigits[value - high * 10000]} << 32;
}

/// The 8 hex digits of a value as characters, the first in the highest byte.
[[gnu::always_inline]] inline std::uint64_t spread_hex(std::uint32_t value) {
    std::uint64_t nibbles = value;
    nibbles = (nibbles | nibbles << 16) & 0x0000ffff0000ffff;
    nibbles = (nibbles | nibbles << 8) & 0x00ff00ff00ff00ff;
    nibbles = (nibbles | nibbles << 4) & 0x0f0f0f0f0f0f0f0f;
    const std::uint64_t letters = (nibbles + 6 * kEachByte) >> 4 & kEachByte;
    return nibbles + '0' * kEachByte + letters * ('a' - '0' - 10);
}

}  // namespace digits

/// Exactly `count` digits, 1 to 8, of a value that fits them.
[[gnu::always_inline]] inline char* write_fixed_decimal(char* at, std::uint32_t value, unsigned count) {
    store(at, (digits::spread_decimal(value) + '0' * digits::kEachByte) >> (64 - 8 * count), ByteOrder::Little);
    return at + count;
}

/// A value below 10^8, padded with zeros to at least `least` digits, 1 to 8.
[[gnu::always_inline]] inline char* write_short_decimal(char* at, std::uint32_t value, unsigned least = 1) {
    const std::uint64_t spread = digits::spread_decimal(value);
    const unsigned skipped = static_cast<unsigned>(std::countr_zero(spread | 1ULL << (64 - 8 * least))) & 56U;
    store(at, (spread + '0' * digits::kEachByte) >> skipped, ByteOrder::Little);
    return at + 8 - skipped / 8;
}

/// `least` is 1 to 8, as above.
[[gnu::always_inline]] inline char* write_decimal(char* at, std::uint64_t value, unsigned least = 1) {
    using digits::kHundredMillion;
    if (value < kHundredMillion) return write_short_decimal(at, static_cast<std::uint32_t>(value), least);
    const std::uint64_t high = value / kHundredMillion;
    if (high < kHundredMillion) {
        at = write_short_decimal(at, static_cast<std::uint32_t>(high));
    } else {
        at = write_short_decimal(at, static_cast<std::uint32_t>(high / kHundredMillion));
        at = write_fixed_decimal(at, static_cast<std::uint32_t>(high % kHundredMillion), 8);
    }
    return write_fixed_decimal(at, static_cast<std::uint32_t>(value - high * kHundredMillion), 8);
}

[[gnu::always_inline]] inline char* write_signed(char* at, std::int64_t value) {
    *at = '-';
    const auto bits = static_cast<std::uint64_t>(value);
    return write_decimal(at + (bits >> 63), value < 0 ? 0 - bits : bits);
}

/// Lower case, no prefix, padded with zeros to at least `least` digits, 1 to 16.
[[gnu::always_inline]] inline char* write_hex(char* at, std::uint64_t value, unsigned least = 1) {
    const unsigned count = std::max(least, (67U - static_cast<unsigned>(std::countl_zero(value | 1))) / 4);
    const std::uint64_t top_first = value << (64 - 4 * count);
    store(at, digits::spread_hex(static_cast<std::uint32_t>(top_first >> 32)), ByteOrder::Big);
    if (count > 8) store(at + 8, digits::spread_hex(static_cast<std::uint32_t>(top_first)), ByteOrder::Big);
    return at + count;
}

inline char* write_hex_byte(char* at, std::byte value) {
    constexpr std::string_view kDigits = "0123456789abcdef";
    at[0] = kDigits[std::to_integer<unsigned>(value) >> 4];
    at[1] = kDigits[std::to_integer<unsigned>(value) & 15U];
    return at + 2;
}

/// For literals, whose size the compiler knows.
[[gnu::always_inline]] inline char* write_text(char* at, std::string_view text) {
    return std::copy(text.begin(), text.end(), at);
}

/// How far `write_padded` may read and write past the end.
inline constexpr std::size_t kCopyStep = 32;

/// Copies in whole steps, which beats a call of memcpy on short text. The source needs that much spare room too.
[[gnu::always_inline]] inline char* write_padded(char* at, const char* text, std::size_t size) {
    std::memcpy(at, text, kCopyStep);
    for (std::size_t done = kCopyStep; done < size; done += kCopyStep) std::memcpy(at + done, text + done, kCopyStep);
    return at + size;
}

[[gnu::always_inline]] inline char* write_spaces(char* at, std::size_t count) {
    std::memset(at, ' ', kCopyStep);
    for (std::size_t done = kCopyStep; done < count; done += kCopyStep) std::memset(at + done, ' ', kCopyStep);
    return at + count;
}

/// Copies up to the first NUL, and never reads past the text.
[[gnu::always_inline]] inline char* write_until_nul(char* at, std::string_view text) {
    const auto* from = reinterpret_cast<const std::byte*>(text.data());
    std::size_t done = 0;
    const auto nuls_in = [](std::uint64_t word) { return (word - digits::kEachByte) & ~word & digits::kEachByte << 7; };
    if (text.size() == 16) {
        // A task's name. Which half it ends in cannot be foreseen, so this does not branch.
        std::memcpy(at, from, 16);
        const int first = std::countr_zero(nuls_in(load<std::uint64_t>(from, ByteOrder::Little)));
        const int second = std::countr_zero(nuls_in(load<std::uint64_t>(from + 8, ByteOrder::Little)));
        return at + (first + (second & -(first >> 6))) / 8;
    }
    for (; done + 8 <= text.size(); done += 8) {
        const auto word = load<std::uint64_t>(from + done, ByteOrder::Little);
        store(at + done, word, ByteOrder::Little);
        const std::uint64_t nuls = nuls_in(word);
        if (nuls != 0) return at + done + std::countr_zero(nuls) / 8;
    }
    for (; done < text.size() && text[done] != '\0'; ++done) at[done] = text[done];
    return at + done;
}

/// Text that is written often, stored with the spare room that `write_padded` needs.
class PaddedText {
public:
    PaddedText() : PaddedText(std::string_view{}) {}
    explicit PaddedText(std::string_view text) : text_(text), size_(text.size()) { text_.append(kCopyStep, '\0'); }

    [[gnu::always_inline]] char* write(char* at) const { return write_padded(at, text_.data(), size_); }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::string_view view() const { return {text_.data(), size_}; }

private:
    std::string text_;
    std::size_t size_;
};

}  // namespace traceevt
