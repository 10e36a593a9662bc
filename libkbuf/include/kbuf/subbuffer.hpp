// A zero-copy, bounds-checked view of one ftrace ring-buffer sub-buffer. Nothing here allocates or throws.
#pragma once

#include <iterator>
#include <kbuf/cursor.hpp>
#include <optional>

namespace kbuf {

/// An input iterator over data records, or over all records if `kRaw`. It ends early at a fault.
template <bool kRaw>
class RecordIterator {
public:
    using value_type = Record;
    using difference_type = std::ptrdiff_t;

    RecordIterator() = default;
    explicit RecordIterator(const Cursor& cursor) noexcept : cursor_(cursor) { ++*this; }

    const Record& operator*() const noexcept { return cursor_.record(); }
    const Record* operator->() const noexcept { return &cursor_.record(); }
    [[gnu::always_inline]] RecordIterator& operator++() noexcept {
        valid_ = kRaw ? cursor_.next_raw() : cursor_.next();
        return *this;
    }
    void operator++(int) noexcept { ++*this; }
    bool operator==(std::default_sentinel_t /*end*/) const noexcept { return !valid_; }

private:
    Cursor cursor_;
    bool valid_ = false;
};

/// Every record of a sub-buffer: padding and time records too.
class RawRecords {
public:
    explicit RawRecords(const Cursor& cursor) noexcept : cursor_(cursor) {}
    [[nodiscard]] RecordIterator<true> begin() const noexcept { return RecordIterator<true>{cursor_}; }
    [[nodiscard]] static std::default_sentinel_t end() noexcept { return {}; }

private:
    Cursor cursor_;
};

/// Iterating over a SubBuffer gives its data records. It, and all that it returns, is valid as long as `bytes` is.
class KBUF_API SubBuffer {
public:
    SubBuffer(Bytes bytes, const Layout& layout) noexcept;

    /// The time that the first record's delta is added to.
    [[nodiscard]] std::uint64_t base_timestamp() const noexcept { return base_; }
    /// The bytes of records that the commit word claims, header not included.
    [[nodiscard]] std::uint32_t used() const noexcept { return used_; }
    /// Whether events were lost between the CPU's previous sub-buffer and this one.
    [[nodiscard]] bool lost_events() const noexcept { return lost_; }
    /// How many, if the kernel had room to say.
    [[nodiscard]] std::optional<std::uint64_t> lost_count() const noexcept { return lost_count_; }
    /// What is wrong with the header. This does not look at the records.
    [[nodiscard]] Fault header_fault() const noexcept { return fault_; }
    /// What is wrong with the header or any record. This walks them all; a Cursor tells the same in passing.
    [[nodiscard]] Fault fault() const noexcept;
    /// The delta field of the record whose header is at `header`, or nothing if that is outside the records.
    [[nodiscard]] std::optional<std::uint32_t> delta_at(const std::byte* header) const noexcept;

    [[nodiscard]] Cursor cursor() const noexcept { return {start_, readable_, layout_, base_, fault_}; }
    [[nodiscard]] RawRecords raw() const noexcept { return RawRecords{cursor()}; }
    [[nodiscard]] RecordIterator<false> begin() const noexcept { return RecordIterator<false>{cursor()}; }
    [[nodiscard]] static std::default_sentinel_t end() noexcept { return {}; }

private:
    const std::byte* start_;
    Layout layout_;
    std::uint64_t base_ = 0;
    std::optional<std::uint64_t> lost_count_;
    std::uint32_t used_ = 0;
    std::uint32_t readable_ = 0;
    bool lost_ = false;
    Fault fault_ = Fault::None;
};

}  // namespace kbuf
