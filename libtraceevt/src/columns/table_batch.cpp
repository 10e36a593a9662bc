#include <fmt/core.h>

#include <traceevt/table.hpp>
#include <traceevt/text.hpp>

#include "base/bytes.hpp"
#include "base/strings.hpp"

namespace traceevt {
namespace {

std::string column_type_text(ColumnType type) {
    std::string text = fmt::format("{}int{}", type.is_signed ? "" : "u", 8 * type.width);
    if (type.kind != ColumnType::Kind::Integer) text = type.kind == ColumnType::Kind::Text ? "text" : "bytes";
    return type.is_list ? "lists of " + text : text;
}

}  // namespace

void TableColumn::require(ColumnType wanted) const {
    if (type == wanted) return;
    throw Error(
        fmt::format("the column '{}' holds {}, not {}", name, column_type_text(type), column_type_text(wanted)));
}

std::string_view TableColumn::text(std::size_t row) const {
    if (dictionary) {
        if (is_null(row)) return {};
        return dictionary->text(static_cast<std::size_t>(integers<std::int32_t>()[row]));
    }
    if (type != ColumnType{ColumnType::Kind::Bytes}) require({ColumnType::Kind::Text});
    return as_text(values.subspan(offsets[row], offsets[row + 1] - offsets[row]));
}

const TableColumn& TableBatch::operator[](std::string_view name) const {
    std::vector<std::string_view> names;
    for (const TableColumn& column : columns) {
        if (column.name == name) return column;
        names.emplace_back(column.name);
    }
    throw Error(fmt::format("there is no column '{}'{}", name, suggestion(name, names)));
}

}  // namespace traceevt
