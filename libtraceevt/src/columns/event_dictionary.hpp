#pragma once

#include "columns/array_builder.hpp"
#include "input/capture.hpp"

namespace traceevt {

/// The words of the column `event`: a type's name, or `system/name` where two systems share it. They are the same in
/// all batches, since some readers cannot group by a dictionary that changes.
class EventDictionary {
public:
    explicit EventDictionary(const std::vector<const Capture*>& captures);

    [[nodiscard]] const std::shared_ptr<const TableColumn>& words() const { return words_; }
    /// The type must be one that its file's catalog finds by id.
    void add_row(ArrayBuilder& column, const EventType* type, std::size_t file) const {
        if (type == nullptr) return column.null();
        column.number(rows_[file][type->id()]);
    }

private:
    std::shared_ptr<const TableColumn> words_;
    /// By file and id.
    std::vector<std::vector<std::uint32_t>> rows_;
};

}  // namespace traceevt
