#pragma once

#include "base/digits.hpp"

namespace traceevt {

/// Copies up to the first NUL, eight bytes at a time. Null if a byte before it is not printable ASCII, or is one of
/// `Special`: such text is rare, and takes the format's own slow way.
template <char... Special>
[[gnu::always_inline]] inline char* write_if_plain(char* at, std::string_view text) {
    using digits::kEachByte;
    std::size_t done = 0;
    for (; done + 8 <= text.size(); done += 8) {
        const auto word = load<std::uint64_t>(as_bytes(text).data() + done, ByteOrder::Little);
        store(at + done, word, ByteOrder::Little);
        // Carries and borrows only run upwards, so the lowest mark is always a true one.
        const std::uint64_t marks = (word | (word + kEachByte) | (word - ' ' * kEachByte) |
                                     (((word ^ Special * kEachByte) - kEachByte) | ... | 0)) &
                                    kEachByte << 7;
        if (marks == 0) continue;
        done += static_cast<std::size_t>(std::countr_zero(marks)) / 8;
        return text[done] == '\0' ? at + done : nullptr;
    }
    for (; done < text.size() && text[done] != '\0'; ++done) {
        if (text[done] < ' ' || text[done] > '~' || ((text[done] == Special) || ...)) return nullptr;
        at[done] = text[done];
    }
    return at + done;
}

}  // namespace traceevt
