#include "columns/table_builder.hpp"

#include <traceevt/text.hpp>
#include <utility>

#include "base/escape.hpp"
#include "base/strings.hpp"
#include "columns/finished_columns.hpp"

namespace traceevt {

ArrayBuilder* TableBuilder::offer(std::string name, ColumnType type) {
    name = printable(name);
    offered_.push_back(name);
    if (wanted_ && std::ranges::count(*wanted_, name) == 0) return nullptr;
    return &builders_.emplace_back(std::move(name), type);
}

void TableBuilder::choose_columns() {
    for (const std::string& name : wanted_.value_or(offered_)) {
        const auto builder = std::ranges::find(builders_, name, &ArrayBuilder::name);
        if (builder == builders_.end())
            throw Error("there is no column '" + name + "'" + suggestion(name, {offered_.begin(), offered_.end()}));
        if (std::ranges::count(chosen_, &*builder) != 0) throw Error("the column '" + name + "' is asked for twice");
        chosen_.push_back(&*builder);
    }
    if (chosen_.empty()) throw Error("a table needs at least one column");
    layout_ = take_batch(0);
}

TableBatch TableBuilder::take_batch(std::size_t table) {
    return {table, std::exchange(rows_, 0), finish_columns(chosen_)};
}

std::optional<TableBatch> detail::TablePass::next() {
    while (true) {
        const std::size_t enough = has_ended_ ? 1 : batch_size;
        for (std::size_t i = 0; i < tables.size(); ++i) {
            if (tables[i].rows() >= enough) return tables[i].take_batch(i);
        }
        if (has_ended_) break;
        try {
            has_ended_ = !fill();
        } catch (const Error& error) {
            failure_ = std::current_exception();
            has_ended_ = true;
            // Whoever asked for the stop wants no more rows.
            if (error.kind() == Error::Kind::Cancelled) drop_rows();
        } catch (...) {
            failure_ = std::current_exception();
            has_ended_ = true;
        }
        if (has_ended_) close();
    }
    if (failure_) std::rethrow_exception(failure_);
    return std::nullopt;
}

void detail::TablePass::drop_rows() {
    for (TableBuilder& table : tables) table.take_batch(0);
}

}  // namespace traceevt
