// An event's fields as data. A declaration does not tell text from bytes, or an address from a count; the way in
// which the print format uses the field does.
#pragma once

#include "print/program.hpp"

namespace traceevt {

struct Column {
    enum class Kind : std::uint8_t {
        Number,
        Address,
        Text,
        Texts,
        Bytes,
        Numbers,
        Addresses,  ///< A stack.
        Message,    ///< What trace_printk or a marker wrote. It has no field.
    };
    /// What an address leads to.
    enum class Target : std::uint8_t { Nothing, Symbol, String };

    std::string name;
    Kind kind = Kind::Number;
    Target target = Target::Nothing;
    const Field* field = nullptr;
};

/// One event type's columns, and their values. For one thread, and valid as long as the Environment.
class Columns {
public:
    Columns(Environment& environment, const EventType& type);

    [[nodiscard]] const EventType& type() const { return *type_; }
    [[nodiscard]] const std::vector<Column>& list() const { return columns_; }

    /// The bytes of a Bytes, Numbers or Addresses column, if the record holds them. A stack has just its frames.
    [[nodiscard]] std::optional<Bytes> items(const Column& column, Bytes payload) const;
    /// The value of a Text or Message column. A message has no final newline, and is valid until the next call.
    std::optional<std::string_view> text(const Column& column, Bytes payload);
    /// The strings of a Texts column, valid until the next call. One that the probe could not read is nothing.
    std::span<const std::optional<std::string_view>> texts(const Column& column, Bytes payload);
    /// The same as a JSON array.
    void write_texts(TextBuffer& out, const Column& column, Bytes payload);
    /// `name+0x1c`, or the constant string. It writes nothing if the file does not hold one.
    void write_target(TextBuffer& out, const Column& column, std::uint64_t address);

private:
    Environment* environment_;
    const EventType* type_;
    std::vector<Column> columns_;
    std::optional<Program> message_;
    Context context_;
    TextBuffer message_text_;
    std::vector<std::optional<std::string_view>> texts_;
    std::array<std::uint32_t, 3> owners_{};
};

/// The name of a column in a flat table: with `field_` before it if one of the event's own columns has that name.
std::string flat_name(const Column& column);

}  // namespace traceevt
