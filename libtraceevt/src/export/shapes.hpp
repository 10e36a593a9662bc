// An event type's columns, made ready for writing once, so that each record costs little.
#pragma once

#include "export/export_job.hpp"
#include "values/columns.hpp"

namespace traceevt {

struct Cell : Column {
    /// In the Environment's cache, for what the format writes for an address.
    std::uint32_t owner = 0;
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

    Environment* environment;
    Columns columns;
    std::vector<Cell> cells;
    /// Stands for a sample's call chain.
    Cell call_chain;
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
