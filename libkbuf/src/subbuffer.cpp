#include <functional>
#include <kbuf/subbuffer.hpp>

namespace kbuf {
namespace {

constexpr std::uint64_t kCountStored = 1U << 30;
constexpr std::uint64_t kEventsLost = 1U << 31;

}  // namespace

SubBuffer::SubBuffer(Bytes bytes, const Layout& layout) noexcept : start_(bytes.data()), layout_(layout) {
    layout_.long_size = layout.long_size == 4 ? 4 : 8;
    const std::size_t header = layout_.header_size();
    const std::size_t whole = layout.size != 0 ? layout.size : bytes.size();
    layout_.size = whole < UINT32_MAX ? static_cast<std::uint32_t>(whole) : UINT32_MAX;
    const std::size_t present = whole < bytes.size() ? whole : bytes.size();
    if (present < header) {
        fault_ = Fault::ShortHeader;
        return;
    }
    base_ = load<std::uint64_t>(start_, layout.order);
    // The kernel adds the loss flag as a negative int, so bits 32-63 of a 64-bit commit word may be set.
    const std::uint64_t commit = load(start_ + 8, layout_.long_size, layout.order);
    used_ = static_cast<std::uint32_t>(commit & (kCountStored - 1));
    if (used_ > whole - header) {
        fault_ = Fault::UsedTooLarge;
        return;
    }
    lost_ = !layout.old_format && (commit & kEventsLost) != 0;
    if (used_ > present - header) {
        fault_ = Fault::Truncated;
        readable_ = static_cast<std::uint32_t>(present - header);
        return;
    }
    readable_ = used_;
    if (!lost_ || (commit & kCountStored) == 0) return;
    if (header + used_ + layout_.long_size <= present) {
        lost_count_ = load(start_ + header + used_, layout_.long_size, layout.order);
    } else {
        fault_ = Fault::LostCountOutside;
    }
}

Fault SubBuffer::fault() const noexcept {
    Cursor walk = cursor();
    while (walk.next_raw()) {
    }
    return walk.fault();
}

std::optional<std::uint32_t> SubBuffer::delta_at(const std::byte* header) const noexcept {
    if (readable_ < 4) return std::nullopt;
    const std::byte* first = start_ + layout_.header_size();
    if (std::less{}(header, first) || std::less{}(first + readable_ - 4, header)) return std::nullopt;
    const auto word = load<std::uint32_t>(header, layout_.order);
    return layout_.order == ByteOrder::Little ? word >> 5 : word & ((1U << 27) - 1);
}

}  // namespace kbuf
