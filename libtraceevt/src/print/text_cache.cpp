#include "print/text_cache.hpp"

namespace traceevt {

void TextCache::remember(std::uint32_t owner, std::uint64_t key, std::string_view text) {
    constexpr std::size_t kMostText = 1U << 20;
    if (text.size() > kLongestText) return;
    if (texts_.size() > kMostText) {
        places_.clear();
        texts_.clear();
    }
    places_.add(
        {static_cast<std::uint32_t>(texts_.size()) & 0x3fffffU, static_cast<std::uint32_t>(text.size()) & 0x3ffU}, key,
        owner);
    texts_.append(text);
}

}  // namespace traceevt
