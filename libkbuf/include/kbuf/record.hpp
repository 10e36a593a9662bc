/// @file
/// One entry of a sub-buffer, and the ways in which a sub-buffer can be damaged.
#pragma once

#include <kbuf/layout.hpp>
#include <string_view>

namespace kbuf {

/// What a record is.
enum class Kind : std::uint8_t {
    Data,        ///< An event.
    Padding,     ///< A discarded event, or filler up to the end.
    TimeExtend,  ///< A gap too long for the 27 bits of a record's own delta.
    TimeStamp,   ///< The low 59 bits of an absolute time.
};

/// Why a walk ended early.
enum class Fault : std::uint8_t {
    None,              ///< It did not.
    ShortHeader,       ///< Fewer bytes than a header. No records.
    UsedTooLarge,      ///< The commit word claims more than a sub-buffer holds. No records.
    Truncated,         ///< The bytes end before the records do. The whole ones are delivered.
    LostCountOutside,  ///< The count of lost events would lie past the end. All records are delivered.
    BadLength,         ///< A record's length word is impossible. The records before it are delivered.
    RecordPastEnd,     ///< A record ends after the used bytes. The records before it are delivered.
    PaddingPastEnd,    ///< Padding ends after the sub-buffer itself. The records before it are delivered.
};

/// `data`, `padding`, `time_extend` or `time_stamp`.
[[nodiscard]] KBUF_API std::string_view name(Kind kind) noexcept;
/// The fault in words, for a message.
[[nodiscard]] KBUF_API std::string_view describe(Fault fault) noexcept;

/// A view of one record. It is valid as long as the sub-buffer's bytes are.
class Record {
public:
    /// Whether it is an event, or what else.
    [[nodiscard]] Kind kind() const noexcept { return kind_; }
    /// Where the record's header is, counted from the start of the sub-buffer.
    [[nodiscard]] std::uint32_t offset() const noexcept { return offset_; }
    /// The bytes that the record takes, header included.
    [[nodiscard]] std::uint32_t length() const noexcept { return length_; }
    /// The header's type field as it is stored: 5 bits, or 2 in the old format.
    [[nodiscard]] std::uint8_t type() const noexcept { return type_; }
    /// The header's 27-bit delta field as it is stored.
    [[nodiscard]] std::uint32_t delta_field() const noexcept { return delta_ & ((1U << 27) - 1); }
    /// The whole stored value: the delta field, joined with the second word in a time extend or time stamp.
    [[nodiscard]] std::uint64_t delta() const noexcept { return delta_; }
    /// The running time after this record, in trace clock units.
    [[nodiscard]] std::uint64_t timestamp() const noexcept { return timestamp_; }
    /// The event's bytes, rounded up to a multiple of 4. Empty unless this is a data record.
    [[nodiscard]] Bytes payload() const noexcept { return payload_; }

private:
    friend class Cursor;

    Bytes payload_;
    std::uint64_t timestamp_ = 0;
    std::uint64_t delta_ = 0;
    std::uint32_t offset_ = 0;
    std::uint32_t length_ = 0;
    Kind kind_ = Kind::Data;
    std::uint8_t type_ = 0;
};

}  // namespace kbuf
