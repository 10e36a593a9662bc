#include "input/page_checks.hpp"

#include <algorithm>
#include <bit>

namespace traceevt {

std::optional<std::uint32_t> smaller_page_size(kbuf::Bytes bytes, const kbuf::Layout& layout) {
    constexpr std::size_t kSmallestPage = 4096;
    // What stays in a reused buffer is older than the sub-buffer itself, and random bytes are far from its time.
    constexpr std::uint64_t kLongestGap = 1ULL << 48;
    const kbuf::SubBuffer page{bytes, layout};
    if (page.header_fault() == kbuf::Fault::UsedTooLarge) return std::nullopt;
    for (std::size_t size = std::bit_ceil(std::max(kSmallestPage, layout.header_size() + page.used()));
         size < std::min<std::size_t>(layout.size, bytes.size()); size *= 2) {
        kbuf::Layout smaller = layout;
        smaller.size = static_cast<std::uint32_t>(size);
        const kbuf::SubBuffer next{bytes.subspan(size), smaller};
        if (next.base_timestamp() - page.base_timestamp() < kLongestGap && next.fault() == kbuf::Fault::None &&
            next.begin() != kbuf::SubBuffer::end()) {
            return smaller.size;
        }
    }
    return std::nullopt;
}

}  // namespace traceevt
