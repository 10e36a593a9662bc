/// @file
/// A zero-copy, bounds-checked view of one ftrace ring-buffer sub-buffer. Nothing here allocates or throws.
#pragma once

#include <iterator>
#include <kbuf/cursor.hpp>
#include <optional>

namespace kbuf {

/// An input iterator over data records, or over all records if `kRaw`. It ends early at a fault.
template <bool kRaw>
class RecordIterator {
public:
    using value_type = Record;               ///< What it leads to.
    using difference_type = std::ptrdiff_t;  ///< As the standard library asks.

    /// The end.
    RecordIterator() = default;
    /// At the cursor's next record.
    explicit RecordIterator(const Cursor& cursor) noexcept : cursor_(cursor) { ++*this; }

    /// The record that it is at.
    const Record& operator*() const noexcept { return cursor_.record(); }
    /// The same.
    const Record* operator->() const noexcept { return &cursor_.record(); }
    /// Moves on.
    [[gnu::always_inline]] RecordIterator& operator++() noexcept {
        valid_ = kRaw ? cursor_.next_raw() : cursor_.next();
        return *this;
    }
    /// The same.
    void operator++(int) noexcept { ++*this; }
    /// Whether it is at the end.
    bool operator==(std::default_sentinel_t /*end*/) const noexcept { return !valid_; }

private:
    Cursor cursor_;
    bool valid_ = false;
};

/// Every record of a sub-buffer: padding and time records too.
class RawRecords {
public:
    /// Those after the cursor.
    explicit RawRecords(const Cursor& cursor) noexcept : cursor_(cursor) {}
    /// The first of them.
    [[nodiscard]] RecordIterator<true> begin() const noexcept { return RecordIterator<true>{cursor_}; }
    /// What an iterator equals at the end.
    [[nodiscard]] static std::default_sentinel_t end() noexcept { return {}; }

private:
    Cursor cursor_;
};

/// Iterating over a SubBuffer gives its data records. It, and all that it returns, is valid as long as `bytes` is.
class KBUF_API SubBuffer {
public:
    /// `bytes` start with the header. They may go on past the sub-buffer, or end early, which is a fault.
    SubBuffer(Bytes bytes, const Layout& layout) noexcept;

    /// The one that it was given.
    [[nodiscard]] const Layout& layout() const noexcept { return layout_; }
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

    /// One that stands before the first record.
    [[nodiscard]] Cursor cursor() const noexcept { return {start_, readable_, layout_, base_, fault_}; }
    /// For a loop over records of all kinds.
    [[nodiscard]] RawRecords raw() const noexcept { return RawRecords{cursor()}; }
    /// The first data record.
    [[nodiscard]] RecordIterator<false> begin() const noexcept { return RecordIterator<false>{cursor()}; }
    /// What an iterator equals at the end.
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
