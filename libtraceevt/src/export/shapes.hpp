// An event type's columns, made ready for writing once, so that each record costs little.
#pragma once

#include "export/export_job.hpp"
#include "expr/slice.hpp"
#include "print/columns.hpp"

namespace traceevt {

struct Cell {
    Cell(const Column& source, std::uint32_t cache_owner);

    /// For a Number or an Address.
    [[nodiscard]] bool is_in(const Record& record) const { return record.size >= end; }
    [[nodiscard]] bool has_symbols() const {
        return column->target != Column::Target::Nothing &&
               (kind == Column::Kind::Address || kind == Column::Kind::Addresses);
    }
    [[nodiscard]] [[gnu::always_inline]] char* write_number(char* at, const Record& record, ByteOrder order) const {
        const std::uint64_t value = slice.read(record.data, order);
        return is_signed ? write_signed(at, static_cast<std::int64_t>(value)) : write_decimal(at, value);
    }
    [[nodiscard]] std::uint64_t address(const Record& record, ByteOrder order) const {
        return slice.read(record.data, order) & address_mask;
    }

    const Column* column;
    Column::Kind kind;
    bool is_signed = false;
    std::uint32_t owner;
    std::uint64_t end = 0;
    Slice slice;
    std::uint64_t address_mask = UINT64_MAX;
    /// What the format writes before the value, and before its symbol.
    PaddedText label;
    PaddedText symbol_label;
};

/// Each format derives its own. For one thread.
class Shape {
public:
    Shape(Environment& its_environment, const EventType& type);
    Shape(const Shape&) = delete;
    Shape& operator=(const Shape&) = delete;
    ~Shape() = default;

    /// False for a record type that the file has no format for.
    [[nodiscard]] bool is_described() const { return environment->catalog().find(columns.type().id()) != nullptr; }
    /// perf's own events have their period as a field; a tracepoint has it only in the sample.
    [[nodiscard]] bool is_tracepoint() const { return columns.type().system() != "perf"; }

    /// A Text or Message. It ends at the first NUL, if it has one.
    [[nodiscard]] [[gnu::always_inline]] std::optional<std::string_view> text(const Cell& cell, const Record& record) {
        const Field* field = cell.column->field;
        if (field == nullptr || field->storage != Field::Storage::Inline || !cell.is_in(record)) {
            return columns.text(*cell.column, record.payload());
        }
        return as_text(record.payload().subspan(field->offset, field->size));
    }
    /// Appends Bytes or Numbers as `[1,2,3]`. False if the record does not hold them.
    bool write_numbers(TextBuffer& out, const Cell& cell, const Record& record) const;
    /// The frames of an Addresses cell, valid until the next call.
    std::optional<std::span<const std::uint64_t>> stack(const Cell& cell, const Record& record);
    /// What an address leads to; empty if that is not known. Valid until the next call.
    std::string_view symbol(const Cell& cell, std::uint64_t address);
    /// Appends frames, or their symbols with `?` for each unknown one, set apart by spaces.
    static void write_frames(TextBuffer& out, std::span<const std::uint64_t> frames);
    void write_frame_symbols(TextBuffer& out, const Cell& cell, std::span<const std::uint64_t> frames);

    Environment* environment;
    ByteOrder order;
    Columns columns;
    std::vector<Cell> cells;
    /// Stands for a perf sample's call chain.
    Cell call_chain;

private:
    std::vector<std::uint64_t> frames_;
    TextBuffer symbol_;
};

/// Describes records of an id that has no format: their bytes after the common fields are one array.
std::unique_ptr<EventType> undescribed_type(std::uint16_t id, Abi abi);

/// One thread's shapes, each made when it is first needed.
template <class Derived>
class Shapes {
public:
    explicit Shapes(const ExportJob& job)
        : job_(&job), environments_(job.plan, Dialect::Kernel), shapes_(job.plan.boots.size()) {}

    [[gnu::always_inline]] Derived& of(const Record& record, const Lane& lane) { return at(lane.boot, record.type); }
    Derived& of(std::uint16_t type) { return at(0, type); }

private:
    Derived& at(std::size_t index, std::uint16_t id) {
        const auto& shapes = shapes_[index];
        return id < shapes.size() && shapes[id] ? *shapes[id] : add(index, id);
    }

    [[gnu::noinline]] Derived& add(std::size_t index, std::uint16_t id) {
        const Catalog& catalog = job_->capture->catalog;
        const EventType* type = catalog.find(id);
        if (type == nullptr) type = undescribed_.emplace_back(undescribed_type(id, catalog.abi())).get();
        auto& shapes = shapes_[index];
        if (id >= shapes.size()) shapes.resize(id + 1U);
        shapes[id] = std::make_unique<Derived>(environments_.of(index), *type);
        return *shapes[id];
    }

    const ExportJob* job_;
    std::vector<std::unique_ptr<EventType>> undescribed_;
    Environments environments_;
    /// By boot and id.
    std::vector<std::vector<std::unique_ptr<Derived>>> shapes_;
};

}  // namespace traceevt
