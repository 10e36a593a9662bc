#pragma once

#include <deque>

#include "columns/array_builder.hpp"

namespace traceevt {

/// The columns of one table, and the rows that have not been handed over yet.
class TableBuilder {
public:
    /// `wanted` is `TableRequest::columns`.
    explicit TableBuilder(std::optional<std::vector<std::string>> wanted) : wanted_(std::move(wanted)) {}
    TableBuilder(const TableBuilder&) = delete;
    TableBuilder& operator=(const TableBuilder&) = delete;

    /// Declares the next column. Null if it is not wanted.
    ArrayBuilder* offer(std::string name, ColumnType type);
    [[nodiscard]] const std::vector<std::string>& offered() const { return offered_; }
    /// Follows the last offer. Throws Error if a wanted column is not among them.
    void choose_columns();

    /// Follows that many values for each column.
    void end_rows(std::size_t count) { rows_ += count; }
    [[nodiscard]] std::size_t rows() const { return rows_; }
    TableBatch take_batch(std::size_t table);
    /// A batch with no rows.
    [[nodiscard]] const TableBatch& layout() const { return layout_; }

private:
    std::optional<std::vector<std::string>> wanted_;
    std::vector<std::string> offered_;
    std::deque<ArrayBuilder> builders_;
    std::vector<ArrayBuilder*> chosen_;
    TableBatch layout_;
    std::size_t rows_ = 0;
};

/// What stands behind a TableReader.
class detail::TablePass {
public:
    TablePass() = default;
    TablePass(const TablePass&) = delete;
    TablePass& operator=(const TablePass&) = delete;
    virtual ~TablePass() = default;

    /// A failure is thrown after the rows that came before it.
    std::optional<TableBatch> next();

    /// One for each request.
    std::deque<TableBuilder> tables;
    std::size_t batch_size = 0;

protected:
    /// Adds some rows, and stops when a table has `batch_size` of them. False at the end.
    virtual bool fill() = 0;
    /// Lets go of threads and buffers.
    virtual void close() = 0;

private:
    void drop_rows();

    bool has_ended_ = false;
    std::exception_ptr failure_;
};

}  // namespace traceevt
