// An event's fields as data: the one mapping from field to value. A declaration does not tell text from bytes, or an
// address from a count; the way in which the print format uses the field does.
#pragma once

#include "print/program.hpp"

namespace traceevt {

/// Elements of an array, each extended to 64 bits.
using Numbers = std::span<const std::uint64_t>;
/// A probe's array of strings. One that the probe could not read is nothing.
using Texts = std::span<const std::optional<std::string_view>>;

struct Column {
    enum class Kind : std::uint8_t {
        Number,
        Address,
        Text,
        Texts,
        Bytes,
        Numbers,
        Addresses,  ///< A stack.
        Message,    ///< What trace_printk or a marker wrote, or a decoded text. It has no field.
    };
    /// What an address leads to.
    enum class Target : std::uint8_t { Nothing, Symbol, String };

    [[nodiscard]] bool has_symbols() const { return target != Target::Nothing && !holds_names; }
    [[nodiscard]] bool is_stack() const { return kind == Kind::Addresses || (kind == Kind::Texts && holds_names); }
    /// Whether the field itself is there. What a dynamic one points to may still be missing.
    [[nodiscard]] bool is_in(Bytes payload) const { return payload.size() >= end; }

    Kind kind = Kind::Number;
    Target target = Target::Nothing;
    /// Only numbers have a sign. An address has none, even in a field that is declared `long`.
    bool is_signed = false;
    bool is_inline = false;
    /// Of the kind Text or Texts: the field has addresses that only stand for these names.
    bool holds_names = false;
    std::uint32_t end = 0;
    /// Where the payload has the key that stands for this address when its symbol is looked up. 0 if it has none.
    std::uint32_t key_offset = 0;
    /// Reads a Number or an Address.
    Slice slice;
    const Field* field = nullptr;
    std::string name;
};

/// That of the column of the kind Message.
inline constexpr std::string_view kTextColumnName = "text";
/// Whether its fields are a device's raw words, so that it also gets its whole text as a column.
bool has_decoded_text(const EventType& type);
/// Whether `Columns::of_field` finds it.
bool has_column(const EventType& type, std::string_view name);

/// One event type's columns, and their values. For one thread, and valid as long as the Environment.
class Columns {
public:
    Columns(Environment& environment, const EventType& type);

    [[nodiscard]] const EventType& type() const { return *type_; }
    [[nodiscard]] Environment& environment() const { return *environment_; }
    /// Without the common fields.
    [[nodiscard]] const std::vector<Column>& list() const { return columns_; }
    /// That of a field, which may be a common one. Null if the type has none of that name.
    [[nodiscard]] const Column* of_field(std::string_view name) const;
    /// Stands for a sample's call chain, which is no part of the payload.
    static const Column& call_chain();

    /// Calls exactly one of the visitor's members. What it is given is valid until the next visit.
    ///
    ///     null()                      the record does not hold the value
    ///     number(value, is_signed)    extended to 64 bits
    ///     address(value)
    ///     text(view)                  it ends at its first NUL, which the visitor finds as it copies
    ///     bytes(Bytes)
    ///     numbers(Numbers, is_signed)
    ///     addresses(Numbers)          the frames of a stack
    ///     texts(Texts)
    template <class Visitor>
    [[gnu::always_inline]] void visit(const Column& column, Bytes payload, Visitor&& visitor) {
        using Kind = Column::Kind;
        if (column.kind == Kind::Number || column.kind == Kind::Address) {
            if (!column.is_in(payload)) return visitor.null();
            const std::uint64_t value = column.slice.read(payload.data(), order_);
            if (column.kind == Kind::Number) return visitor.number(value, column.is_signed);
            if (column.key_offset != 0)
                key_ = column.key_offset + 8 <= payload.size()
                           ? load<std::uint64_t>(&payload[column.key_offset], order_)
                           : 0;
            return visitor.address(value);
        }
        if (column.kind == Kind::Text || column.kind == Kind::Message) {
            const std::optional<std::string_view> text = text_of(column, payload);
            if (!text) return visitor.null();
            return visitor.text(*text);
        }
        if (column.kind == Kind::Texts) return visitor.texts(texts_of(column, payload));
        if (column.kind == Kind::Bytes) {
            const std::optional<Bytes> bytes = column.field->bytes(payload);
            if (!bytes) return visitor.null();
            return visitor.bytes(*bytes);
        }
        if (!load_elements(column, payload)) return visitor.null();
        if (column.kind == Kind::Numbers) return visitor.numbers(elements_, column.is_signed);
        visitor.addresses(elements_);
    }

    /// A stack's frames, for `write_symbol`. They are valid until the next visit.
    Numbers frames_of(const Column& column, Bytes payload) {
        return load_frames(*column.field, payload) ? Numbers{elements_} : Numbers{};
    }

    /// Appends `name+0x1c`, or the constant string. It writes nothing if the file does not hold one. A field's address
    /// must be the one that was visited last.
    [[gnu::always_inline]] void write_symbol(TextBuffer& out, const Column& column, std::uint64_t address) {
        if (column.key_offset != 0) address = key_;
        environment_->cache.write(owners_[static_cast<std::size_t>(column.target)], address, out,
                                  [&](TextBuffer& text) { spell_symbol(text, column.target, address); });
    }
    /// The same as a view, valid until the next call.
    std::string_view symbol(const Column& column, std::uint64_t address);

private:
    [[gnu::always_inline]] std::optional<std::string_view> text_of(const Column& column, Bytes payload) {
        if (column.is_inline && column.is_in(payload))
            return as_text(payload.subspan(column.field->offset, column.field->size));
        if (column.kind == Column::Kind::Message) return message_of(payload);
        if (column.holds_names) return name_at(column.field->number(payload).value_or(0));
        const std::optional<Bytes> bytes = column.field->bytes(payload);
        return bytes ? std::optional{as_text(*bytes)} : std::nullopt;
    }
    void spell_symbol(TextBuffer& out, Column::Target target, std::uint64_t address) const;
    [[nodiscard]] std::optional<std::string_view> name_at(std::uint64_t address) const;
    std::string_view message_of(Bytes payload);
    Texts texts_of(const Column& column, Bytes payload);
    /// False if the record does not hold them.
    bool load_elements(const Column& column, Bytes payload);
    bool load_frames(const Field& field, Bytes payload);

    Environment* environment_;
    const EventType* type_;
    ByteOrder order_;
    std::vector<Column> columns_;
    std::vector<Column> common_;
    /// A stack's count of frames, where the kernel records one.
    const Field* frame_count_;
    std::uint64_t key_ = 0;
    std::optional<Program> message_;
    Context context_;
    TextBuffer message_text_;
    TextBuffer symbol_;
    std::vector<std::optional<std::string_view>> texts_;
    std::vector<std::uint64_t> elements_;
    /// In the Environment's cache, by Target.
    std::array<std::uint32_t, 3> owners_{};
};

/// A base for visitors that want only some kinds of value.
struct IgnoresValues {
    static void null() {}
    static void number(std::uint64_t /*value*/, bool /*is_signed*/) {}
    static void address(std::uint64_t /*value*/) {}
    static void text(std::string_view /*value*/) {}
    static void bytes(Bytes /*value*/) {}
    static void numbers(Numbers /*values*/, bool /*is_signed*/) {}
    static void addresses(Numbers /*frames*/) {}
    static void texts(Texts /*values*/) {}
};

}  // namespace traceevt
