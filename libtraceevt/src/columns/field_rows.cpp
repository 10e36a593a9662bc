// A row for each event, with a column for each of its fields.
#include <fmt/core.h>

#include "columns/event_rows.hpp"
#include "columns/field_values.hpp"
#include "values/flat_names.hpp"

namespace traceevt {
namespace {

class FieldRows final : public EventRows {
public:
    FieldRows(TableBuilder& table, TableContext& context, const std::vector<const EventType*>& types)
        : table_(&table), context_(&context), heading_(table, context, types.empty()) {
        offer_fields(types);
        heading_.offer_period(table);
    }

    void add(EventList events) override {
        heading_.add_rows(events);
        if (!fields_.empty()) {
            for (const Event* event : events) add_fields(*event);
        }
        table_->end_rows(events.size());
    }

private:
    /// A column of the table that comes from a field.
    struct Output {
        std::string field;
        ArrayBuilder* builder;
        bool is_symbol;
        /// In `columns_`. Null if that file's type lacks it.
        const Column* source = nullptr;
    };

    void offer_fields(const std::vector<const EventType*>& types) {
        // Kernels differ, so merged files get all fields that any of them has, each as wide as it needs to be.
        std::vector<Column> columns;
        std::vector<ColumnType> column_types;
        for (std::size_t file = 0; file < types.size(); ++file) {
            if (types[file] == nullptr) continue;
            for (const Column& column : context_->columns.of(*types[file], file, "").list()) {
                const auto index =
                    static_cast<std::size_t>(std::ranges::find(columns, column.name, &Column::name) - columns.begin());
                if (index == columns.size()) {
                    columns.push_back(column);
                    column_types.push_back(column_type_of(column));
                    continue;
                }
                const std::optional<ColumnType> common =
                    common_column_type(column_types[index], column_type_of(column));
                if (!common)
                    throw Error(fmt::format("the files disagree on what {}'s field '{}' is; read them one by one",
                                            types[file]->name(), column.name));
                column_types[index] = *common;
                if (column.has_symbols()) columns[index].target = column.target;
            }
        }

        std::vector<std::string> own_columns = table_->offered();
        if (context_->has_periods) own_columns.emplace_back("period");
        const std::vector<std::string> names = flat_names(columns, own_columns);
        for (std::size_t i = 0; i < columns.size(); ++i) {
            if (ArrayBuilder* builder = table_->offer(names[i], column_types[i]))
                fields_.push_back({columns[i].name, builder, false});
            if (!columns[i].has_symbols()) continue;
            const ColumnType symbols{.kind = ColumnType::Kind::Text, .is_list = column_types[i].is_list};
            if (ArrayBuilder* builder = table_->offer(names[i] + kSymbolSuffix, symbols))
                fields_.push_back({columns[i].name, builder, true});
        }
    }

    [[gnu::always_inline]] void add_fields(const Event& event) {
        const bool can_move = context_->has_instances || context_->is_merged;
        if (columns_ == nullptr || (can_move && instance_ != &event.instance())) move_to(event);
        const Bytes payload = event.payload();
        for (const Output& output : fields_)
            append_field(*output.builder, *columns_, output.source, output.is_symbol, payload);
    }

    /// Takes the Columns of the event's own file and instance.
    [[gnu::noinline]] void move_to(const Event& event) {
        instance_ = &event.instance();
        columns_ = &context_->columns.of(*event.type(), event.file(), *instance_);
        std::vector<const Column*>& sources = sources_[columns_];
        for (std::size_t i = sources.size(); i < fields_.size(); ++i) {
            const auto found = std::ranges::find(columns_->list(), fields_[i].field, &Column::name);
            const bool is_there = found != columns_->list().end() && (!fields_[i].is_symbol || found->has_symbols());
            sources.push_back(is_there ? &*found : nullptr);
        }
        for (std::size_t i = 0; i < fields_.size(); ++i) fields_[i].source = sources[i];
    }

    TableBuilder* table_;
    TableContext* context_;
    EventHeading heading_;
    std::vector<Output> fields_;
    const std::string* instance_ = nullptr;
    Columns* columns_ = nullptr;
    std::map<const Columns*, std::vector<const Column*>> sources_;
};

}  // namespace

std::unique_ptr<EventRows> make_field_rows(TableBuilder& table, TableContext& context,
                                           const std::vector<const EventType*>& types) {
    return std::make_unique<FieldRows>(table, context, types);
}

}  // namespace traceevt
