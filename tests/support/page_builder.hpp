// Sub-buffers built by hand, from the kernel's description of them and with none of libkbuf's code.
#pragma once

#include <kbuf/layout.hpp>

#include "support/sample_event.hpp"

namespace traceevt::testing {

class PageBuilder {
public:
    static constexpr std::uint32_t kSize = 4096;
    static constexpr std::uint64_t kLost = 1ULL << 31;
    static constexpr std::uint64_t kCounted = 1ULL << 30;

    explicit PageBuilder(const kbuf::Layout& layout, std::uint64_t base = 1000) : layout_(layout), base_(base) {}

    PageBuilder& word(std::uint64_t value) {
        put(records_, records_.size(), value, 4, layout_.order);
        return *this;
    }
    /// Bit-fields start at the low end of a word on a little-endian kernel, and at the high end on a big-endian one.
    PageBuilder& header(std::uint64_t type, std::uint64_t delta) {
        return word(little() ? type | delta << 5 : type << 27 | delta);
    }
    PageBuilder& old_header(std::uint64_t type, std::uint64_t words, std::uint64_t delta) {
        return header(little() ? type | words << 2 : type << 3 | words, delta);
    }

    PageBuilder& data(std::uint64_t delta, std::string payload) {
        payload.resize(static_cast<std::size_t>(round_up(payload.size(), 4)));
        const bool is_short = !payload.empty() && payload.size() <= (layout_.old_format ? 28U : 112U);
        const std::size_t words = is_short ? payload.size() / 4 : 0;
        if (layout_.old_format) {
            old_header(3, words, delta);
        } else {
            header(words, delta);
        }
        if (!is_short) word(payload.size() + 4);
        records_ += payload;
        return *this;
    }
    PageBuilder& extend(std::uint64_t delta) {
        if (layout_.old_format) {
            old_header(1, 0, delta & kDeltaMask);
        } else {
            header(30, delta & kDeltaMask);
        }
        return word(delta >> 27);
    }
    PageBuilder& stamp(std::uint64_t time) { return header(31, time & kDeltaMask).word(time >> 27); }
    /// `length` counts the header too.
    PageBuilder& discarded(std::uint64_t delta, std::size_t length) {
        if (layout_.old_format) {
            old_header(0, 0, delta);
        } else {
            header(29, delta);
        }
        word(length - 4);
        records_.append(length - 8, 'x');
        return *this;
    }

    [[nodiscard]] std::size_t used() const { return records_.size(); }

    /// `flags` are added to the commit word.
    [[nodiscard]] std::string page(std::uint64_t flags = 0, std::uint64_t lost_count = 0) const {
        std::string bytes;
        put(bytes, 0, base_, 8, layout_.order);
        put(bytes, 8, records_.size() + flags, layout_.long_size, layout_.order);
        bytes.resize(std::max<std::size_t>(bytes.size(), layout_.data_offset));
        bytes += records_;
        put(bytes, bytes.size(), lost_count, layout_.long_size, layout_.order);
        bytes.resize(layout_.size == 0 ? kSize : layout_.size);
        return bytes;
    }

private:
    static constexpr std::uint64_t kDeltaMask = (1U << 27) - 1;

    [[nodiscard]] bool little() const { return layout_.order == ByteOrder::Little; }

    kbuf::Layout layout_;
    std::uint64_t base_;
    std::string records_;
};

}  // namespace traceevt::testing
