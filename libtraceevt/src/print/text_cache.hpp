#pragma once

#include <vector>

#include "base/text_buffer.hpp"

namespace traceevt {

/// Remembers text that depends on one number alone, such as a symbol or a list of flags. Its size is bounded:
/// when it is full it starts anew.
class TextCache {
public:
    /// Each user takes a number, so that equal keys of different users stay apart.
    std::uint32_t new_owner() { return ++owners_; }

    static constexpr std::size_t kLongestText = (1U << 10) - 1;

    /// Copies the text for `key`, or gives null if it is not here.
    [[gnu::always_inline]] char* copy(std::uint32_t owner, std::uint64_t key, char* at) {
        const Slot& slot = slot_for(owner, key);
        return slot.owner == 0 ? nullptr : write_padded(at, texts_.view().data() + slot.start, slot.size);
    }

    /// Appends the text for `key`. `make(out)` writes it if it is not here.
    template <class Make>
    [[gnu::always_inline]] void write(std::uint32_t owner, std::uint64_t key, TextBuffer& out, const Make& make) {
        if (char* end = copy(owner, key, out.room(kLongestText))) [[likely]] {
            return out.commit(end);
        }
        const std::size_t start = out.size();
        make(out);
        remember(owner, key, out.view().substr(start));
    }

private:
    struct Slot {
        std::uint64_t key = 0;
        std::uint32_t owner = 0;
        std::uint32_t start : 22 = 0;
        std::uint32_t size : 10 = 0;
    };

    [[gnu::always_inline]] Slot& slot_for(std::uint32_t owner, std::uint64_t key) {
        auto index = static_cast<std::size_t>((key + (std::uint64_t{owner} << 24)) * 0x9e3779b97f4a7c15 >> shift_);
        while (slots_[index].owner != 0 && (slots_[index].key != key || slots_[index].owner != owner)) {
            index = (index + 1) & (slots_.size() - 1);
        }
        return slots_[index];
    }
    void clear();
    void remember(std::uint32_t owner, std::uint64_t key, std::string_view text);

    unsigned shift_ = 64 - 8;
    std::vector<Slot> slots_{std::size_t{1} << (64 - shift_)};
    std::size_t used_ = 0;
    TextBuffer texts_;
    std::uint32_t owners_ = 0;
};

}  // namespace traceevt
