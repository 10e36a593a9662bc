// Columns in Arrow's layout, filled a row at a time and handed over a batch at a time.
#pragma once

#include <algorithm>
#include <vector>

#include "arrow_abi.hpp"
#include "base/escape.hpp"

namespace traceevt::python {

struct ArrayType {
    enum class Shape : std::uint8_t { Number, Text, Bytes };

    Shape shape = Shape::Number;
    std::uint8_t width = 1;
    bool is_signed = false;
    /// Whether each row is a list of such values.
    bool is_list = false;
};

/// Its memory is used again for each batch, so it stays in the cache.
class ArrayBuilder {
public:
    ArrayBuilder(std::string name, ArrayType type);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] ArrayType type() const { return type_; }

    [[gnu::always_inline]] void number(std::uint64_t value) {
        if constexpr (std::endian::native == std::endian::big) value <<= 64 - 8 * type_.width;
        char* at = values_.room(sizeof value);
        std::memcpy(at, &value, sizeof value);
        values_.commit(at + type_.width);
    }
    [[gnu::always_inline]] void text(std::string_view value) {
        values_.append(value);
        end_row(values_.size());
    }
    [[gnu::always_inline]] void text(const PaddedText& value) {
        values_.append(value);
        end_row(values_.size());
    }
    void bytes(Bytes value) { text(as_text(value)); }
    void null();
    /// A list's elements go to `items()`, and then `end_list` makes them a row.
    [[nodiscard]] ArrayBuilder& items() const { return *items_; }
    void end_list() { end_row(items_->rows()); }

    /// Makes this column's numbers stand for these words, in every batch.
    void set_dictionary(std::span<const std::string> words);
    /// Null if there is none.
    [[nodiscard]] const ArrayBuilder* dictionary() const { return dictionary_.get(); }

    /// Arrow's strings must be UTF-8. Nearly all are ASCII, which is far cheaper to see for a whole batch.
    void make_text_valid();
    void clear();

    [[nodiscard]] std::size_t rows() const;
    [[nodiscard]] bool has_offsets() const { return type_.is_list || type_.shape != ArrayType::Shape::Number; }
    [[nodiscard]] std::string_view values() const { return values_.view(); }
    /// Where each row starts, and where the last one ends.
    [[nodiscard]] std::string_view offsets() const { return offsets_.view(); }
    [[nodiscard]] const std::vector<std::size_t>& null_rows() const { return null_rows_; }

private:
    [[gnu::always_inline]] void end_row(std::size_t end) {
        const auto offset = static_cast<std::uint32_t>(end);
        char* at = offsets_.room(sizeof offset);
        std::memcpy(at, &offset, sizeof offset);
        offsets_.commit(at + sizeof offset);
    }

    std::string name_;
    ArrayType type_;
    std::unique_ptr<ArrayBuilder> items_;
    std::unique_ptr<ArrayBuilder> dictionary_;
    TextBuffer values_;
    TextBuffer offsets_;
    std::vector<std::size_t> null_rows_;
};

}  // namespace traceevt::python
