/// @file
/// The walk over a sub-buffer's records. It is inline so that a caller's loop keeps it in registers.
#pragma once

#include <kbuf/record.hpp>

namespace kbuf {

/// Steps through records and says why it stopped. Get one from `SubBuffer::cursor()`.
class Cursor {
public:
    Cursor() = default;

    /// Moves to the next record of any kind. False at the end, or at a fault.
    [[gnu::always_inline]] bool next_raw() noexcept {
        record_.offset_ += record_.length_;
        record_.length_ = 0;
        const std::uint32_t left = end_ - record_.offset_;
        if (left < kWord) return left != 0 && stop(Fault::RecordPastEnd);

        const auto word = load<std::uint32_t>(here(), order_);
        const bool little = order_ == ByteOrder::Little;
        const std::uint32_t type = little ? word & 31U : word >> kDeltaBits;
        record_.delta_ = little ? word >> 5 : word & ((1U << kDeltaBits) - 1);
        if (old_format_) [[unlikely]] {
            return little ? old_record(type & 3U, type >> 2, left) : old_record(type >> 3, type & 7U, left);
        }
        record_.type_ = static_cast<std::uint8_t>(type);
        if (type - 1 < kLongestShortType) [[likely]] {
            return data(kWord, kWord + type * kWord, left);
        }
        if (type == 0) return long_data(left);
        if (type == kPaddingType) return padding(left);
        return time(type == kTimeExtendType ? Kind::TimeExtend : Kind::TimeStamp, left);
    }

    /// Moves to the next data record. False at the end, or at a fault.
    [[gnu::always_inline]] bool next() noexcept {
        while (next_raw()) {
            if (record_.kind_ == Kind::Data) return true;
        }
        return false;
    }

    /// The record that the last successful step reached.
    [[nodiscard]] const Record& record() const noexcept { return record_; }
    /// The sub-buffer's first fault so far. Complete once a step has returned false.
    [[nodiscard]] Fault fault() const noexcept { return fault_; }
    /// Where the walk stands, counted from the start of the sub-buffer. After a fault, where it stopped.
    [[nodiscard]] std::uint32_t offset() const noexcept { return record_.offset_; }

private:
    friend class SubBuffer;

    static constexpr std::uint32_t kWord = 4;
    static constexpr std::uint32_t kDeltaBits = 27;
    static constexpr std::uint32_t kLongestShortType = 28;
    static constexpr std::uint32_t kPaddingType = 29;
    static constexpr std::uint32_t kTimeExtendType = 30;

    Cursor(const std::byte* start, std::uint32_t size, const Layout& layout, std::uint64_t base, Fault fault) noexcept
        : start_(start),
          page_size_(layout.size),
          order_(layout.order),
          old_format_(layout.old_format),
          counts_events_(layout.counts_events),
          fault_(fault) {
        record_.offset_ = static_cast<std::uint32_t>(layout.header_size());
        record_.timestamp_ = base;
        end_ = record_.offset_ + size;
    }

    [[nodiscard]] const std::byte* here() const noexcept { return start_ + record_.offset_; }
    [[nodiscard]] std::uint32_t second_word() const noexcept { return load<std::uint32_t>(here() + kWord, order_); }

    bool stop(Fault fault) noexcept {
        if (fault_ == Fault::None) fault_ = fault;
        end_ = record_.offset_;
        return false;
    }

    bool data(std::uint32_t header, std::uint64_t length, std::uint32_t left) noexcept {
        if (length > left) [[unlikely]] {
            return stop(Fault::RecordPastEnd);
        }
        record_.kind_ = Kind::Data;
        record_.length_ = static_cast<std::uint32_t>(length);
        record_.payload_ = {here() + header, record_.length_ - header};
        record_.timestamp_ += record_.delta_;
        return true;
    }

    bool long_data(std::uint32_t left) noexcept {
        if (left < 2 * kWord) return stop(Fault::RecordPastEnd);
        const std::uint64_t counted = second_word();  // It counts itself.
        if (counted < kWord || counted % kWord != 0) return stop(Fault::BadLength);
        return data(2 * kWord, counted + kWord, left);
    }

    bool other(Kind kind, std::uint32_t length) noexcept {
        record_.kind_ = kind;
        record_.length_ = length;
        record_.payload_ = {};
        return true;
    }

    bool padding(std::uint32_t left) noexcept {
        // With delta 0 it marks the end and has no length word.
        if (record_.delta_ == 0 || left < 2 * kWord) return other(Kind::Padding, left);
        const std::uint64_t length = std::uint64_t{second_word()} + kWord;
        // Filler is cut off by the commit word when the kernel hands out a whole page.
        if (length < left && (length == kWord || length % kWord != 0)) return stop(Fault::BadLength);
        if (length > page_size_ - record_.offset_) return stop(Fault::PaddingPastEnd);
        // The next delta is measured from a discarded event. The kernel writes 1 in place of 0, which marks the end.
        if (record_.delta_ != 1 || (counts_events_ && length < left)) record_.timestamp_ += record_.delta_;
        return other(Kind::Padding, length < left ? static_cast<std::uint32_t>(length) : left);
    }

    bool time(Kind kind, std::uint32_t left) noexcept {
        if (left < 2 * kWord) return stop(Fault::RecordPastEnd);
        record_.delta_ |= std::uint64_t{second_word()} << kDeltaBits;
        record_.timestamp_ = kind == Kind::TimeExtend ? record_.timestamp_ + record_.delta_
                                                      : with_top_bits(record_.delta_, record_.timestamp_);
        return other(kind, 2 * kWord);
    }

    static std::uint64_t with_top_bits(std::uint64_t stamp, std::uint64_t before) noexcept {
        constexpr std::uint64_t kWrap = std::uint64_t{1} << 59;
        const std::uint64_t top = before & ~(kWrap - 1);
        const std::uint64_t time = stamp | top;
        // A stamp may step back a little. Only a huge step means that the low 59 bits wrapped.
        return top != 0 && time < before && before - time > kWrap / 2 ? time + kWrap : time;
    }

    bool old_record(std::uint32_t type, std::uint32_t words, std::uint32_t left) noexcept {
        record_.type_ = static_cast<std::uint8_t>(type);
        switch (type) {
            case 0:
                if (record_.delta_ == 0 || words == 0 || kWord + words * kWord > left) {
                    return words == 0 ? padding(left) : other(Kind::Padding, left);
                }
                if (record_.delta_ != 1) record_.timestamp_ += record_.delta_;
                return other(Kind::Padding, kWord + words * kWord);
            case 1: return time(Kind::TimeExtend, left);
            case 2:  // Reserved, with no defined value.
                return left < 4 * kWord ? stop(Fault::RecordPastEnd) : other(Kind::TimeStamp, 4 * kWord);
            default: return words == 0 ? long_data(left) : data(kWord, kWord + words * kWord, left);
        }
    }

    Record record_;
    const std::byte* start_ = nullptr;
    std::uint32_t end_ = 0;
    std::uint32_t page_size_ = 0;
    ByteOrder order_ = ByteOrder::Little;
    bool old_format_ = false;
    bool counts_events_ = false;
    Fault fault_ = Fault::None;
};

}  // namespace kbuf
