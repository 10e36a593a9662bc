#pragma once

#include "base/cache.hpp"

#include "base/text_buffer.hpp"

namespace traceevt {

/// Remembers text that depends on one number alone, such as a symbol or a list of flags. Its size is bounded:
/// when it is full it starts anew.
class TextCache {
public:
    /// Each user takes a number, so that equal keys of different users stay apart.
    std::uint32_t new_owner() { return ++owners_; }

    static constexpr std::size_t kLongestText = (1U << 10) - 1;

    /// Copies the text for `key`, or gives null if it is not here or is longer than `most`.
    [[gnu::always_inline]] char* copy(std::uint32_t owner, std::uint64_t key, char* at,
                                      std::size_t most = kLongestText) {
        const Place* place = places_.find(key, owner);
        if (place == nullptr || place->size > most) [[unlikely]] {
            return nullptr;
        }
        return write_padded(at, texts_.view().data() + place->start, place->size);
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
    struct Place {
        std::uint32_t start : 22 = 0;
        std::uint32_t size : 10 = 0;
    };

    void remember(std::uint32_t owner, std::uint64_t key, std::string_view text);

    Cache<Place> places_;
    TextBuffer texts_;
    std::uint32_t owners_ = 0;
};

}  // namespace traceevt
