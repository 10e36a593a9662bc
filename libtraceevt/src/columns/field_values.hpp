// How a field becomes a column.
#pragma once

#include "columns/array_builder.hpp"
#include "values/columns.hpp"

namespace traceevt {

struct ValueAppender {
    [[gnu::always_inline]] void null() const { out->null(); }
    [[gnu::always_inline]] void number(std::uint64_t value, bool /*is_signed*/) const { out->number(value); }
    [[gnu::always_inline]] void address(std::uint64_t value) const { out->number(value); }
    [[gnu::always_inline]] void text(std::string_view value) const { out->text_until_nul(value); }
    void bytes(Bytes value) const { out->text(as_text(value)); }
    void numbers(Numbers values, bool /*is_signed*/) const { addresses(values); }
    void addresses(Numbers values) const {
        for (const std::uint64_t value : values) out->items().number(value);
        out->end_list();
    }
    void texts(Texts values) const {
        for (const std::optional<std::string_view>& value : values) out->items().text_or_null(value);
        out->end_list();
    }

    ArrayBuilder* out;
};

struct SymbolAppender : IgnoresValues {
    void null() const { out->null(); }
    [[gnu::always_inline]] void address(std::uint64_t value) const { append(*out, value); }
    void addresses(Numbers frames) const {
        for (const std::uint64_t frame : frames) append(out->items(), frame);
        out->end_list();
    }
    [[gnu::always_inline]] void append(ArrayBuilder& to, std::uint64_t value) const {
        to.written_text([&](TextBuffer& text) { columns->write_symbol(text, *column, value); });
    }

    ArrayBuilder* out;
    Columns* columns;
    const Column* column;
};

inline ColumnType column_type_of(const Column& column) {
    using enum Column::Kind;
    ColumnType type = kTextColumn;
    if (column.kind == Bytes) type.kind = ColumnType::Kind::Bytes;
    if (column.kind == Number || column.kind == Numbers)
        type = {ColumnType::Kind::Integer, column.field->value_size, column.is_signed};
    // Always 64 bits, so that the tables of different machines fit together.
    if (column.kind == Address || column.kind == Addresses) type = kIntegerColumn<std::uint64_t>;
    type.is_list = column.kind == Numbers || column.kind == Addresses || column.kind == Texts;
    return type;
}

/// One that holds the values of both, as far as 64 bits allow. Nothing if they are of different kinds.
inline std::optional<ColumnType> common_column_type(ColumnType one, ColumnType other) {
    if (one.kind != other.kind || one.is_list != other.is_list) return std::nullopt;
    const bool is_signed = one.is_signed || other.is_signed;
    const auto needed = [&](ColumnType type) { return type.is_signed == is_signed ? type.width : 2 * type.width; };
    const auto width = static_cast<std::uint8_t>(std::min(std::max(needed(one), needed(other)), 8));
    return ColumnType{one.kind, width, is_signed, one.is_list};
}

/// Adds a row: the field's value or, with `as_symbol`, what its address leads to. It is null if `source` is.
[[gnu::always_inline]] inline void append_field(ArrayBuilder& out, Columns& columns, const Column* source,
                                                bool as_symbol, Bytes payload) {
    if (source == nullptr) {
        out.null();
    } else if (as_symbol) {
        columns.visit(*source, payload, SymbolAppender{{}, &out, &columns, source});
    } else {
        columns.visit(*source, payload, ValueAppender{&out});
    }
}

}  // namespace traceevt
