/// @file
/// One field of an event type, and how to read it from a payload.
#pragma once

#include <kbuf/layout.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <traceevt/error.hpp>

namespace traceevt {

/// Little or big endian.
using kbuf::ByteOrder;
/// A view of constant bytes.
using kbuf::Bytes;

/// The traced kernel's byte order and word size, which may differ from the recorder's and the reader's.
struct Abi {
    /// Of every number in a record.
    ByteOrder order = ByteOrder::Little;
    /// Of `long` and of pointers: 4 or 8.
    std::uint8_t long_size = 8;
};

/// Every reader here checks the payload's bounds, and gives nothing if the record does not hold the value.
/// Views point into the payload and live as long as it does.
struct TRACEEVT_API Field {
    /// What the value is.
    enum class Kind : std::uint8_t {
        Integer,  ///< A number of 1, 2, 4 or 8 bytes.
        Pointer,  ///< An address in the traced machine.
        String,   ///< An array of `char`.
        Array,    ///< An array of integers or pointers wider than a byte.
        Bytes,    ///< Any other array of bytes, or a whole struct.
        Strings,  ///< A probe's array of strings. See `string()`.
    };
    /// Where the value is.
    enum class Storage : std::uint8_t {
        Inline,      ///< At `offset`, `size` bytes.
        Dynamic,     ///< `__data_loc`: the field holds the value's offset and length.
        Relative,    ///< `__rel_loc`: the same, counted from the end of the field.
        OldDynamic,  ///< A 2-byte `__data_loc`: the offset of a terminated string.
        Tail,        ///< From `offset` to the end of the record.
    };

    /// As in `REC->name`.
    std::string name;
    /// The declaration without the name, such as `unsigned long`, `char[16]` or `__data_loc u8[]`.
    std::string type;
    /// From the start of the payload, as the format states it.
    std::uint32_t offset = 0;
    /// As the format states it. For a value that is stored elsewhere, the size of its location.
    std::uint32_t size = 0;
    /// The format's `signed:`. To read the value, go by `is_signed`.
    bool declared_signed = false;

    /// What the value is.
    Kind kind = Kind::Integer;
    /// Where the value is.
    Storage storage = Storage::Inline;
    /// The size of the number, or of each element. A system call's `int` has 4 bytes in a slot of 8.
    std::uint8_t value_size = 1;
    /// Whether the number, or each element, has a sign.
    bool is_signed = false;
    /// That of the traced kernel.
    ByteOrder order = ByteOrder::Little;

    /// Whether `number()` can read it.
    [[nodiscard]] bool is_number() const noexcept { return kind == Kind::Integer || kind == Kind::Pointer; }
    /// Whether it is one of the `common_` fields that all event types start with.
    [[nodiscard]] bool is_common() const noexcept { return name.starts_with("common_"); }
    /// Where a number's `value_size` bytes start.
    [[nodiscard]] std::uint32_t value_offset() const noexcept {
        return order == ByteOrder::Big ? offset + size - value_size : offset;
    }

    /// How many strings a field of the kind `Strings` has. 0 for any other.
    [[nodiscard]] std::size_t string_count() const noexcept { return kind == Kind::Strings ? size / 4 : 0; }
    /// One of those strings, as a field of its own.
    [[nodiscard]] Field string(std::size_t index) const;

    /// The value's bytes, wherever they are stored. Of `Strings`, those of the first.
    [[nodiscard]] std::optional<Bytes> bytes(Bytes payload) const noexcept;
    /// The bytes up to the first NUL. They need not be valid UTF-8.
    [[nodiscard]] std::optional<std::string_view> text(Bytes payload) const noexcept;
    /// A number, sign-extended to 64 bits if `is_signed`. Nothing for other kinds.
    [[nodiscard]] std::optional<std::uint64_t> number(Bytes payload) const noexcept {
        if (!is_number() || std::uint64_t{offset} + size > payload.size()) return std::nullopt;
        return element(payload.data() + value_offset());
    }
    /// The element that starts at `at`, inside `bytes()`, extended like `number()`.
    [[nodiscard]] std::uint64_t element(const std::byte* at) const noexcept {
        const std::uint64_t value = kbuf::load(at, value_size, order);
        const unsigned spare = 64 - 8U * value_size;
        return is_signed ? static_cast<std::uint64_t>(static_cast<std::int64_t>(value << spare) >> spare) : value;
    }
};

}  // namespace traceevt
