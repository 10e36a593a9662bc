// The values of an event's fields, the same for a row of a table and for a single event.
#pragma once

#include <map>
#include <traceevt/trace.hpp>

#include "input/capture.hpp"
#include "print/columns.hpp"

namespace traceevt::python {

/// One value that each event of a type has: a field, or what the address in a field leads to.
struct Cell {
    std::string name;
    /// In `Columns::list()`.
    std::size_t column = 0;
    bool is_target = false;
};

/// Whether a column's values are to be read as signed.
inline bool has_sign(const Column& column) {
    return (column.kind == Column::Kind::Number || column.kind == Column::Kind::Numbers) && column.field->is_signed;
}

/// Reads the events of one type.
class TypeDecoder {
public:
    TypeDecoder(Environment& environment, const EventType& type);

    [[nodiscard]] const std::vector<Cell>& cells() const { return cells_; }
    [[nodiscard]] const Column& column(const Cell& cell) const { return columns_.list()[cell.column]; }

    /// The kernel's text. It is valid until the next call.
    std::string_view text(Bytes payload, std::uint64_t time);

    /// Calls one of the sink's `null`, `number`, `text` and `bytes`; or, for a list, one of those of
    /// its `items()` for each element and then `end_list`.
    template <class Sink>
    [[gnu::always_inline]] void read(const Cell& cell, Bytes payload, Sink& sink) {
        const Column& source = column(cell);
        if (source.kind == Column::Kind::Number || source.kind == Column::Kind::Address) {
            const std::optional<std::uint64_t> value = source.field->number(payload);
            return value ? deliver(cell, *value, sink) : sink.null();
        }
        if (source.kind == Column::Kind::Text || source.kind == Column::Kind::Message) {
            const std::optional<std::string_view> text = columns_.text(source, payload);
            return text ? sink.text(*text) : sink.null();
        }
        if (source.kind == Column::Kind::Texts) {
            for (const std::optional<std::string_view>& text : columns_.texts(source, payload))
                text ? sink.items().text(*text) : sink.items().null();
            return sink.end_list();
        }
        const std::optional<Bytes> items = columns_.items(source, payload);
        if (!items) return sink.null();
        if (source.kind == Column::Kind::Bytes) return sink.bytes(*items);
        const std::size_t width = source.field->value_size;
        for (std::size_t at = 0; at + width <= items->size(); at += width) {
            deliver(cell, source.field->element(&(*items)[at]), sink.items());
        }
        sink.end_list();
    }

private:
    template <class Sink>
    [[gnu::always_inline]] void deliver(const Cell& cell, std::uint64_t value, Sink& sink) {
        const Column& source = column(cell);
        // An address has no sign, even in a field that is declared `long`.
        if (source.field->is_signed && !has_sign(source)) value = narrowed(value, source.field->value_size, false);
        if (!cell.is_target) return sink.number(value);
        target_.clear();
        columns_.write_target(target_, source, value);
        target_.size() == 0 ? sink.null() : sink.text(target_.view());
    }

    Environment* environment_;
    std::optional<Program> program_;
    Columns columns_;
    std::vector<Cell> cells_;
    TextBuffer target_;
};

/// For one thread at a time. It keeps the trace open.
class Decoder {
public:
    explicit Decoder(Trace trace);
    Decoder(const Decoder&) = delete;
    Decoder& operator=(const Decoder&) = delete;

    [[nodiscard]] const Trace& trace() const { return trace_; }
    /// Each instance has its own, since one from an earlier boot has its symbols elsewhere.
    /// `instance` is what `Event::instance()` gave, or null for the top one.
    TypeDecoder& of(const EventType& type, const std::string* instance = nullptr);

private:
    struct InstanceDecoder {
        InstanceDecoder(const Capture& capture, const Instance& instance);

        Environment environment;
        std::map<std::uint16_t, TypeDecoder> types;
    };

    Trace trace_;
    std::map<const std::string*, InstanceDecoder> instances_;
};

}  // namespace traceevt::python
