#include "output/page_packer.hpp"

namespace traceevt {
namespace {
namespace ring {

constexpr std::size_t kWord = 4;
constexpr std::size_t kLongestShortPayload = 28 * kWord;
constexpr unsigned kDeltaBits = 27;
constexpr unsigned kExtendedDeltaBits = kDeltaBits + 32;
constexpr std::uint32_t kTimeExtend = 30;
constexpr std::uint64_t kCountStored = 1U << 30;
constexpr std::uint64_t kEventsLost = 1U << 31;

}  // namespace ring
}  // namespace

void PagePacker::put_word(std::uint32_t word) {
    store(&bytes_[next_], word, layout_.order);
    next_ += ring::kWord;
}

void PagePacker::put_header(std::uint32_t type, std::uint64_t delta) {
    const auto low = static_cast<std::uint32_t>(delta % (1U << ring::kDeltaBits));
    put_word(layout_.order == ByteOrder::Little ? low << 5 | type : type << ring::kDeltaBits | low);
}

void PagePacker::put_long(std::size_t at, std::uint64_t value) {
    if (layout_.long_size == 4) return store(&bytes_[at], static_cast<std::uint32_t>(value), layout_.order);
    store(&bytes_[at], value, layout_.order);
}

void PagePacker::open_page(std::uint64_t time) {
    close_page();
    bytes_.resize(page_ + layout_.size);
    store(&bytes_[page_], time, layout_.order);
    next_ = page_ + layout_.header_size();
    end_ = bytes_.size();
    time_ = time;
}

void PagePacker::close_page() {
    if (page_ == bytes_.size()) return;
    std::uint64_t commit = next_ - page_ - layout_.header_size();
    if (loss_) commit |= ring::kEventsLost;
    if (const std::optional<std::uint64_t> count = loss_ ? loss_->lost_count() : std::nullopt) {
        commit |= ring::kCountStored;
        put_long(next_, *count);
    }
    put_long(page_ + sizeof time_, commit);
    loss_.reset();
    page_ = next_ = end_ = bytes_.size();
}

void PagePacker::add(const Record& record) {
    if (record.has(Record::Loss)) {
        // Only a page's header can tell of a loss. Its count follows the last record.
        open_page(record.time);
        loss_ = record;
        if (record.lost_count()) end_ -= layout_.long_size;
        return;
    }
    const std::uint32_t size = record.size;
    const bool is_long = long_headers_ || size > ring::kLongestShortPayload;
    std::uint64_t delta = record.time - time_;
    const bool extended = delta >> ring::kDeltaBits != 0;
    const std::size_t needed = size + ring::kWord * (1U + (is_long ? 1U : 0U) + (extended ? 2U : 0U));
    // A delta cannot step back, and older readers know no absolute stamps.
    if (needed > end_ - next_ || record.time < time_ || delta >> ring::kExtendedDeltaBits != 0) {
        open_page(record.time);
        delta = 0;
    } else if (extended) {
        put_header(ring::kTimeExtend, delta);
        put_word(static_cast<std::uint32_t>(delta >> ring::kDeltaBits));
        delta = 0;
    }
    put_header(is_long ? 0 : size / std::uint32_t{ring::kWord}, delta);
    if (is_long) put_word(size + std::uint32_t{ring::kWord});
    std::memcpy(&bytes_[next_], record.data, size);
    next_ += size;
    time_ = record.time;
}

std::string PagePacker::take(std::size_t size) {
    size = std::min(size, page_);
    std::string pages = bytes_.substr(0, size);
    bytes_.erase(0, size);
    page_ -= size;
    next_ -= size;
    end_ -= size;
    return pages;
}

}  // namespace traceevt
