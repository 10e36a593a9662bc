// Looks at text 16 bytes at a time. A loop over single characters ends where no processor can foresee, and a call of
// the C library costs more than such short runs do.
#pragma once

#include <bit>
#include <cstring>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "input/source.hpp"

namespace traceevt::text {

/// All text that is read here is followed by this many bytes, of any value.
inline constexpr std::size_t kSpareBytes = 16;

using Characters [[gnu::vector_size(kSpareBytes)]] = unsigned char;

/// Each of `results` is all ones or 0.
[[gnu::always_inline]] inline std::size_t leading_passes(Characters results) {
#ifdef __SSE2__
    return static_cast<std::size_t>(
        std::countr_one(static_cast<std::uint16_t>(_mm_movemask_epi8(std::bit_cast<__m128i>(results)))));
#else
    const auto bytes = std::bit_cast<std::array<std::byte, kSpareBytes> >(results);
    const int first = std::countr_one(load<std::uint64_t>(bytes.data(), ByteOrder::Little));
    return static_cast<std::size_t>(
               first < 64 ? first : first + std::countr_one(load<std::uint64_t>(&bytes[8], ByteOrder::Little))) /
           8;
#endif
}

/// How many characters at the start pass `test`, which takes 16 and compares them.
template <class Test>
[[gnu::always_inline]] inline std::size_t run_length(std::string_view text, const Test& test) {
    for (std::size_t done = 0; done < text.size(); done += kSpareBytes) {
        Characters characters;
        std::memcpy(&characters, text.data() + done, sizeof characters);
        const std::size_t passed = leading_passes(std::bit_cast<Characters>(test(characters)));
        if (passed < kSpareBytes) return std::min(done + passed, text.size());
    }
    return text.size();
}

inline constexpr auto kBlank = [](Characters c) { return (c == ' ') | (c == '\t'); };
inline constexpr auto kNotBlank = [](Characters c) { return ~kBlank(c); };
inline constexpr auto kDigit = [](Characters c) { return c - '0' < 10; };
inline constexpr auto kHexDigit = [](Characters c) { return kDigit(c) | (c - 'a' < 6); };
inline constexpr auto kWordCharacter = [](Characters c) { return kDigit(c) | ((c | 0x20) - 'a' < 26) | (c == '_'); };

/// Where the first is, or the size.
[[gnu::always_inline]] inline std::size_t length_before(std::string_view text, char end) {
    return run_length(text, [end](Characters c) { return c != static_cast<unsigned char>(end); });
}

/// It needs no spare bytes.
[[gnu::always_inline]] inline bool is_same(std::string_view a, std::string_view b) {
    if (a.size() != b.size()) return false;
    const auto differs_at = [&]<class Word>(Word /*size*/, std::size_t at) {
        return load<Word>(as_bytes(a).data() + at, ByteOrder::Little) !=
               load<Word>(as_bytes(b).data() + at, ByteOrder::Little);
    };
    const std::size_t size = a.size();
    if (size < 4) return size == 0 || (a[0] == b[0] && a[size / 2] == b[size / 2] && a[size - 1] == b[size - 1]);
    if (size < 8) return !differs_at(std::uint32_t{}, 0) && !differs_at(std::uint32_t{}, size - 4);
    bool differs = differs_at(std::uint64_t{}, size - 8);
    for (std::size_t at = 0; at + 8 < size; at += 8) differs |= differs_at(std::uint64_t{}, at);
    return !differs;
}

/// For tables that check their hits. It needs no spare bytes.
[[gnu::always_inline]] inline std::uint64_t quick_hash(std::string_view text) {
    constexpr std::uint64_t kMixer = 0x9e3779b97f4a7c15;
    const auto word_at = [&](std::size_t at) {
        return load<std::uint64_t>(as_bytes(text).data() + at, ByteOrder::Little);
    };
    std::uint64_t hash = text.size();
    if (text.size() < 8) {
        for (const char c : text) hash = hash << 8 | static_cast<unsigned char>(c);
        return hash * kMixer >> 32;
    }
    for (std::size_t at = 0; at + 8 < text.size(); at += 8) hash = std::rotl(hash, 21) + word_at(at);
    hash = std::rotl(hash, 21) + word_at(text.size() - 8);
    return (hash ^ hash >> 29) * kMixer >> 32;
}

/// Copies a text that has its spare bytes, to a place that has as many.
[[gnu::always_inline]] inline char* copy_run(char* at, std::string_view text) {
    for (std::size_t done = 0; done < text.size(); done += kSpareBytes)
        std::memcpy(at + done, text.data() + done, kSpareBytes);
    return at + text.size();
}

/// Reads into `buffer`, which keeps its spare bytes.
inline std::string_view read_run(const Source& source, std::uint64_t offset, std::size_t size, std::string& buffer) {
    if (buffer.size() < size + kSpareBytes) buffer.resize(size + kSpareBytes);
    return {buffer.data(), source.read_at(offset, {buffer.data(), size})};
}

}  // namespace traceevt::text
