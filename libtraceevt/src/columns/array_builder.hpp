// A column in Arrow's layout, filled a row at a time.
#pragma once

#include <traceevt/table.hpp>

#include "base/text_buffer.hpp"

namespace traceevt {

inline constexpr ColumnType kTextColumn{ColumnType::Kind::Text};
template <class Integer>
inline constexpr ColumnType kIntegerColumn{ColumnType::Kind::Integer, sizeof(Integer), std::is_signed_v<Integer>};

/// Its memory is used again for each batch, so it stays in the cache.
class ArrayBuilder {
public:
    ArrayBuilder(std::string name, ColumnType type);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] ColumnType type() const { return type_; }

    [[gnu::always_inline]] void number(std::uint64_t value) {
        if constexpr (std::endian::native == std::endian::big) value <<= 64 - 8 * type_.width;
        char* at = values_.room(sizeof value);
        std::memcpy(at, &value, sizeof value);
        values_.commit(at + type_.width);
    }
    template <class Integer>
    [[gnu::always_inline]] void number_or_null(std::optional<Integer> value) {
        if (!value) return null();
        number(*value);
    }
    /// A row for each item, in a column of exactly the type that `value_of` gives.
    template <class Item, class ValueOf>
    [[gnu::always_inline]] void numbers(std::span<Item> all, const ValueOf& value_of) {
        char* at = values_.room(all.size() * sizeof(std::invoke_result_t<ValueOf, Item>));
        for (const Item& item : all) {
            const auto value = value_of(item);
            std::memcpy(at, &value, sizeof value);
            at += sizeof value;
        }
        values_.commit(at);
    }
    [[gnu::always_inline]] void text(std::string_view value) {
        values_.append(value);
        end_row(values_.size());
    }
    [[gnu::always_inline]] void text(const PaddedText& value) {
        values_.append(value);
        end_row(values_.size());
    }
    [[gnu::always_inline]] void text_until_nul(std::string_view value) {
        values_.append_until_nul(value);
        end_row(values_.size());
    }
    void text_or_null(std::optional<std::string_view> value) {
        if (!value) return null();
        text(*value);
    }
    /// The row is what `write` appends to the buffer that it gets, or null if that is nothing.
    template <class Write>
    [[gnu::always_inline]] void written_text(const Write& write) {
        const std::size_t start = values_.size();
        write(values_);
        if (values_.size() == start) return null();
        end_row(values_.size());
    }
    void null();
    /// A list's elements go to `items()`, and then `end_list` makes them a row.
    [[nodiscard]] ArrayBuilder& items() const { return *items_; }
    void end_list() { end_row(items_->rows()); }

    /// Arrow's strings must be UTF-8. Nearly all are ASCII, which is far cheaper to see for a whole batch.
    void make_text_valid();
    void clear();

    [[nodiscard]] std::size_t rows() const;
    [[nodiscard]] bool has_offsets() const { return type_.is_list || type_.kind != ColumnType::Kind::Integer; }
    [[nodiscard]] std::string_view values() const { return values_.view(); }
    /// Where each row starts, and where the last one ends.
    [[nodiscard]] std::string_view offsets() const { return offsets_.view(); }
    [[nodiscard]] const std::vector<std::size_t>& null_rows() const { return null_rows_; }

    /// If it is set, this column's numbers stand for its rows.
    std::shared_ptr<const TableColumn> dictionary;

private:
    [[gnu::always_inline]] void end_row(std::size_t end) {
        const auto offset = static_cast<std::uint32_t>(end);
        char* at = offsets_.room(sizeof offset);
        std::memcpy(at, &offset, sizeof offset);
        offsets_.commit(at + sizeof offset);
    }

    ColumnType type_;
    TextBuffer values_;
    TextBuffer offsets_;
    std::unique_ptr<ArrayBuilder> items_;
    std::vector<std::size_t> null_rows_;
    std::string name_;
};

}  // namespace traceevt
