// From records back to sub-buffers.
#pragma once

#include "base/bytes.hpp"
#include "stream/record.hpp"

namespace traceevt {

/// Packs one CPU's records, so that each reads back with the time that it has.
class PagePacker {
public:
    /// Pages of this size must be able to hold each record, as those that it came from did.
    /// With `long_headers` even a small record has a length word, which is all that tells of a kernel that pads to 8.
    PagePacker(const kbuf::Layout& layout, bool long_headers) : layout_(layout), long_headers_(long_headers) {}

    /// An event, or a loss.
    void add(const Record& record);
    /// Ends the page that is being filled, if there is one.
    void close_page();

    /// The bytes of the pages that are closed.
    [[nodiscard]] std::size_t ready() const { return page_; }
    /// Takes that many of them, or fewer.
    std::string take(std::size_t size);

private:
    void open_page(std::uint64_t time);
    void put_word(std::uint32_t word);
    void put_header(std::uint32_t type, std::uint64_t delta);
    void put_long(std::size_t at, std::uint64_t value);

    kbuf::Layout layout_;
    bool long_headers_;
    std::string bytes_;
    // Offsets into the bytes: of the open page, of its next record, and of the end of its room.
    std::size_t page_ = 0;
    std::size_t next_ = 0;
    std::size_t end_ = 0;
    std::uint64_t time_ = 0;
    /// The count of the loss that comes before the open page.
    std::optional<Record> loss_;
};

}  // namespace traceevt
