#include "print/text_cache.hpp"

#include <utility>

namespace traceevt {

void TextCache::clear() {
    std::ranges::fill(slots_, Slot{});
    texts_.clear();
    used_ = 0;
}

void TextCache::remember(std::uint32_t owner, std::uint64_t key, std::string_view text) {
    constexpr std::size_t kMostText = 1U << 20;
    constexpr std::size_t kMostSlots = 1U << 16;
    if (text.size() > kLongestText) return;
    const bool crowded = used_ >= slots_.size() / 4;
    if (texts_.size() > kMostText || (crowded && slots_.size() == kMostSlots)) {
        clear();
    } else if (crowded) {
        --shift_;
        for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
            if (slot.owner != 0) slot_for(slot.owner, slot.key) = slot;
        }
    }
    slot_for(owner, key) = {key, owner, static_cast<std::uint32_t>(texts_.size()) & 0x3fffffU,
                            static_cast<std::uint32_t>(text.size()) & 0x3ffU};
    texts_.append(text);
    ++used_;
}

}  // namespace traceevt
