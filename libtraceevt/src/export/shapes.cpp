#include "export/shapes.hpp"

#include <fmt/core.h>

#include "schema/common_fields.hpp"

namespace traceevt {
namespace {

const Column& call_chain_column() {
    static const Column column{"call_chain", Column::Kind::Addresses, Column::Target::Symbol};
    return column;
}

}  // namespace

Cell::Cell(const Column& source, std::uint32_t cache_owner) : column(&source), kind(source.kind), owner(cache_owner) {
    if (source.field == nullptr) return;
    const Field& field = *source.field;
    is_signed = field.is_signed && kind != Column::Kind::Bytes;
    end = std::uint64_t{field.offset} + field.size;
    address_mask = narrowed(UINT64_MAX, field.value_size, false);
    if (field.is_number()) slice = Slice::of(field);
}

Shape::Shape(Environment& its_environment, const EventType& type)
    : environment(&its_environment),
      order(its_environment.abi().order),
      columns(its_environment, type),
      call_chain(call_chain_column(), its_environment.cache.new_owner()) {
    for (const Column& column : columns.list()) cells.emplace_back(column, environment->cache.new_owner());
}

bool Shape::write_numbers(TextBuffer& out, const Cell& cell, const Record& record) const {
    const std::optional<Bytes> bytes = columns.items(*cell.column, record.payload());
    if (!bytes) return false;
    const Field& field = *cell.column->field;
    const std::size_t count = bytes->size() / field.value_size;
    char* at = write_text(out.room((count + 1) * kNumberRoom), "[");
    for (std::size_t i = 0; i < count; ++i) {
        const std::uint64_t value = field.element(&(*bytes)[i * field.value_size]);
        at = cell.is_signed ? write_signed(at, static_cast<std::int64_t>(value))
                            : write_decimal(at, value & cell.address_mask);
        *at++ = ',';
    }
    out.commit(write_text(count == 0 ? at : at - 1, "]"));
    return true;
}

std::optional<std::span<const std::uint64_t>> Shape::stack(const Cell& cell, const Record& record) {
    const std::optional<Bytes> bytes = columns.items(*cell.column, record.payload());
    if (!bytes) return std::nullopt;
    const Field& field = *cell.column->field;
    frames_.resize(bytes->size() / field.value_size);
    for (std::size_t i = 0; i < frames_.size(); ++i)
        frames_[i] = field.element(&(*bytes)[i * field.value_size]) & cell.address_mask;
    return frames_;
}

std::string_view Shape::symbol(const Cell& cell, std::uint64_t address) {
    symbol_.clear();
    columns.write_target(symbol_, *cell.column, address);
    return symbol_.view();
}

void Shape::write_frames(TextBuffer& out, std::span<const std::uint64_t> frames) {
    for (std::size_t i = 0; i < frames.size(); ++i) {
        if (i != 0) out.push(' ');
        out.prefixed_hex(frames[i]);
    }
}

void Shape::write_frame_symbols(TextBuffer& out, const Cell& cell, std::span<const std::uint64_t> frames) {
    for (std::size_t i = 0; i < frames.size(); ++i) {
        if (i != 0) out.push(' ');
        const std::string_view name = symbol(cell, frames[i]);
        out.append(name.empty() ? "?" : name);
    }
}

std::unique_ptr<EventType> undescribed_type(std::uint16_t id, Abi abi) {
    return std::make_unique<EventType>("unknown",
                                       fmt::format("name: ?({0})\nID: {0}\nformat:\n{1}\tfield:u8 "
                                                   "payload[];\toffset:{2};\tsize:0;\tsigned:0;\n\nprint fmt: \"\"\n",
                                                   id, common::kFormatLines, common::kSize),
                                       abi);
}

}  // namespace traceevt
