// Writing text, and to a trace_seq, from C++.
#pragma once

#include <traceevent/trace-seq.h>

#include <array>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace traceevt::compat {

/// Most pieces are a few bytes, for which a call of memcpy costs more than the copy. Gives the end.
[[gnu::always_inline]] inline char* copy_text(char* at, std::string_view text) {
    const std::size_t size = text.size();
    const auto copy_ends = [&]<std::size_t kSize>() {
        std::memcpy(at, text.data(), kSize);
        std::memcpy(at + size - kSize, text.data() + size - kSize, kSize);
    };
    if (size > 16) {
        std::memcpy(at, text.data(), size);
    } else if (size >= 8) {
        copy_ends.operator()<8>();
    } else if (size >= 4) {
        copy_ends.operator()<4>();
    } else if (size != 0) {
        copy_ends.operator()<1>();
        at[size / 2] = text[size / 2];
    }
    return at + size;
}

/// What padding may write beyond its end.
inline constexpr std::size_t kPaddingStep = 16;

/// Pads it to `width`, on the right if `is_left`. Gives the end.
[[gnu::always_inline]] inline char* write_aligned(char* at, std::string_view text, std::size_t width, bool is_left,
                                                  char filler) {
    const std::size_t gap = std::max(width, text.size()) - text.size();
    char* padding = is_left ? copy_text(at, text) : at;
    for (std::size_t done = 0; done < gap; done += kPaddingStep)
        std::memset(padding + done, is_left ? ' ' : filler, kPaddingStep);
    return is_left ? padding + gap : copy_text(at + gap, text);
}

bool grow_sequence(trace_seq& s, std::size_t needed);

/// There is always room for a terminator too.
inline bool make_room(trace_seq& s, std::size_t more) {
    return s.state == TRACE_SEQ__GOOD && (s.len + more < s.buffer_size || grow_sequence(s, s.len + more + 1));
}

/// Returns the characters added: all or none.
[[gnu::always_inline]] inline int append(trace_seq& sequence, std::string_view text) noexcept {
    if (text.empty() || !make_room(sequence, text.size())) return 0;
    *copy_text(sequence.buffer + sequence.len, text) = '\0';
    sequence.len += static_cast<unsigned>(text.size());
    return static_cast<int>(text.size());
}

/// In lower case, with zeros in front if it has fewer than `least` digits.
inline std::string hex_digits(std::uint64_t value, std::size_t least = 1) {
    std::array<char, 16> digits;
    std::string text{digits.data(), std::to_chars(digits.begin(), digits.end(), value, 16).ptr};
    if (text.size() < least) text.insert(0, least - text.size(), '0');
    return text;
}

}  // namespace traceevt::compat
