#pragma once

#include <memory>

#include "base/digits.hpp"

namespace traceevt {

/// Growing text that hot code writes through a bare pointer: ask for `room`, write, then `commit` the end.
/// Beyond the room there are always a few spare bytes, for writers that store whole words.
class TextBuffer {
public:
    TextBuffer() { grow(0); }

    [[gnu::always_inline]] char* room(std::size_t size) {
        if (static_cast<std::size_t>(limit_ - end_) < size) [[unlikely]] {
            grow(size);
        }
        return end_;
    }
    void commit(char* end) { end_ = end; }

    void append(std::string_view text) { commit(write_text(room(text.size()), text)); }
    void append(const PaddedText& text) { commit(text.write(room(text.size()))); }
    void append_until_nul(std::string_view text) { commit(write_until_nul(room(text.size()), text)); }
    void push(char c) {
        *room(1) = c;
        ++end_;
    }
    void fill(char c, std::size_t count) { commit(std::fill_n(room(count), count, c)); }
    void decimal(std::uint64_t value, unsigned least = 1) { commit(write_decimal(room(kNumberRoom), value, least)); }
    void signed_decimal(std::int64_t value) { commit(write_signed(room(kNumberRoom), value)); }
    /// A value that is already extended to 64 bits.
    void integer(std::uint64_t value, bool is_signed) {
        if (is_signed) {
            signed_decimal(static_cast<std::int64_t>(value));
        } else {
            decimal(value);
        }
    }
    void hex(std::uint64_t value, unsigned least = 1) { commit(write_hex(room(kNumberRoom), value, least)); }
    void prefixed_hex(std::uint64_t value, unsigned least = 1) {
        commit(write_hex(write_text(room(kNumberRoom), "0x"), value, least));
    }
    /// Two digits for each byte, with `separator` between them.
    void hex_bytes(Bytes bytes, std::string_view separator);

    /// Pads what was written since `start` with spaces, to `width` characters.
    void align_right(std::size_t start, std::size_t width);
    void align_left(std::size_t start, std::size_t width) {
        if (size() - start < width) fill(' ', width - (size() - start));
    }

    [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(end_ - bytes_.get()); }
    [[nodiscard]] std::string_view view() const { return {bytes_.get(), size()}; }
    [[nodiscard]] std::span<char> since(std::size_t start) { return {bytes_.get() + start, end_}; }
    void truncate(std::size_t size) { end_ = bytes_.get() + size; }
    void clear() { truncate(0); }
    void drop_final_newline(std::size_t start) {
        if (size() > start && end_[-1] == '\n') --end_;
    }

private:
    void grow(std::size_t more);

    std::unique_ptr<char[]> bytes_;
    char* end_ = nullptr;
    char* limit_ = nullptr;
};

}  // namespace traceevt
