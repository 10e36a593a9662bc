// Integers as text, for every per-event output. Each writer stores whole words, so it may write up to 16 bytes past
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
    const std::size_t high = value / 10000;
    return kFourDigits[high] | std::uint64_t{kFourDigits[value - high * 10000]} << 32;
}

/// The compiler maps these to the host's vector registers, or to plain ones if it has none.
using ByteVector = std::uint8_t __attribute__((vector_size(16)));
using SignedByteVector = std::int8_t __attribute__((vector_size(16)));
using WordVector = std::uint64_t __attribute__((vector_size(16)));

/// The 16 hex digits of a value, as characters.
[[gnu::always_inline]] inline SignedByteVector spread_hex(std::uint64_t value) {
    const auto bytes = std::bit_cast<ByteVector>(WordVector{boost::endian::native_to_big(value), 0});
    const auto nibbles = std::bit_cast<SignedByteVector>(
        __builtin_shufflevector(bytes >> 4, bytes & 15, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
    return nibbles + '0' + ((nibbles > 9) & ('a' - '0' - 10));
}

}  // namespace digits

/// Exactly `count` digits, 1 to 8, of a value that fits them. The first character is in the lowest byte.
[[gnu::always_inline]] inline std::uint64_t fixed_decimal(std::uint32_t value, unsigned count) {
    return (digits::spread_decimal(value) + '0' * digits::kEachByte) >> (64 - 8 * count);
}

[[gnu::always_inline]] inline char* write_fixed_decimal(char* at, std::uint32_t value, unsigned count) {
    store(at, fixed_decimal(value, count), ByteOrder::Little);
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
    const digits::SignedByteVector text = digits::spread_hex(value << (64 - 4 * count));
    std::memcpy(at, &text, sizeof text);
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
/// `kFirst` bytes are copied without a branch; choose it so that most texts fit.
template <std::size_t kFirst = kCopyStep>
[[gnu::always_inline]] inline char* write_padded(char* at, const char* text, std::size_t size) {
    std::memcpy(at, text, kFirst);
    for (std::size_t done = kFirst; done < size; done += kCopyStep) [[unlikely]] {
        std::memcpy(at + done, text + done, kCopyStep);
    }
    return at + size;
}

template <std::size_t kFirst = kCopyStep>
[[gnu::always_inline]] inline char* write_spaces(char* at, std::size_t count) {
    std::memset(at, ' ', kFirst);
    for (std::size_t done = kFirst; done < count; done += kCopyStep) std::memset(at + done, ' ', kCopyStep);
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

/// Text that is written often. Its start lies in the object itself, so a short one is copied with no further load.
class PaddedText {
public:
    PaddedText() : PaddedText(std::string_view{}) {}
    explicit PaddedText(std::string_view text) : size_(text.size()), text_(text) {
        text.copy(start_.data(), start_.size());
        if (size_ > kLeastFirst) text_.append(kCopyStep, '\0');
    }

    /// As `write_padded`.
    template <std::size_t kFirst = kCopyStep>
    [[gnu::always_inline]] char* write(char* at) const {
        static_assert(kFirst >= kLeastFirst && kFirst <= kCopyStep);
        const std::size_t size = size_;
        std::memcpy(at, start_.data(), kFirst);
        if (size > kFirst) [[unlikely]] {
            write_padded(at, text_.data(), size);
        }
        return at + size;
    }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::string_view view() const { return {text_.data(), size_}; }

private:
    static constexpr std::size_t kLeastFirst = 8;

    std::size_t size_;
    std::array<char, kCopyStep> start_{};
    std::string text_;
};

}  // namespace traceevt
