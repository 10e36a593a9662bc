#include "base/text_buffer.hpp"

namespace traceevt {

void TextBuffer::grow(std::size_t more) {
    constexpr std::size_t kSmallest = 256;
    const std::size_t used = size();
    const std::size_t capacity = std::max(kSmallest, used + std::max(used, more));
    auto larger = std::make_unique_for_overwrite<char[]>(capacity + 2 * kCopyStep);
    std::copy_n(bytes_.get(), used, larger.get());
    bytes_ = std::move(larger);
    end_ = bytes_.get() + used;
    limit_ = bytes_.get() + capacity;
}

void TextBuffer::hex_bytes(Bytes bytes, std::string_view separator) {
    if (bytes.empty()) return;
    char* at = room(bytes.size() * (2 + separator.size()));
    const PaddedText between{separator};
    for (const std::byte byte : bytes) at = between.write<8>(write_hex_byte(at, byte));
    commit(at - separator.size());
}

void TextBuffer::align_right(std::size_t start, std::size_t width) {
    const std::size_t length = size() - start;
    if (length >= width) return;
    char* text = room(width - length) - length;
    std::memmove(text + width - length, text, length);
    std::fill_n(text, width - length, ' ');
    commit(text + width);
}

}  // namespace traceevt
