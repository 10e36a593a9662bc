// A row for each event, with a column for each of its fields.
#include <fmt/core.h>

#include "columns/event_rows.hpp"
#include "values/flat_names.hpp"

namespace traceevt {
namespace {

struct ValueAppender {
    [[gnu::always_inline]] void null() const { out->null(); }
    [[gnu::always_inline]] void number(std::uint64_t value, bool /*is_signed*/) const { out->number(value); }
    [[gnu::always_inline]] void address(std::uint64_t value) const { out->number(value); }
    [[gnu::always_inline]] void text(std::string_view value) const { out->text_until_nul(value); }
    void bytes(Bytes value) const { out->text(as_text(value)); }
    void numbers(Numbers values, bool /*is_signed*/) const { addresses(values); }
    void addresses(Numbers values) const {
        for (const std::uint64_t value : values) out->items().number(value);
        out->end_list();
    }
    void texts(Texts values) const {
        for (const std::optional<std::string_view>& value : values) out->items().text_or_null(value);
        out->end_list();
    }

    ArrayBuilder* out;
};

struct SymbolAppender : IgnoresValues {
    void null() const { out->null(); }
    [[gnu::always_inline]] void address(std::uint64_t value) const { append(*out, value); }
    void addresses(Numbers frames) const {
        for (const std::uint64_t frame : frames) append(out->items(), frame);
        out->end_list();
    }
    [[gnu::always_inline]] void append(ArrayBuilder& to, std::uint64_t value) const {
        to.written_text([&](TextBuffer& text) { columns->write_symbol(text, *column, value); });
    }

    ArrayBuilder* out;
    Columns* columns;
    const Column* column;
};

ColumnType column_type_of(const Column& column) {
    using enum Column::Kind;
    ColumnType type = kTextColumn;
    if (column.kind == Bytes) type.kind = ColumnType::Kind::Bytes;
    if (column.kind == Number || column.kind == Numbers)
        type = {ColumnType::Kind::Integer, column.field->value_size, column.is_signed};
    // Always 64 bits, so that the tables of different machines fit together.
    if (column.kind == Address || column.kind == Addresses) type = kIntegerColumn<std::uint64_t>;
    type.is_list = column.kind == Numbers || column.kind == Addresses || column.kind == Texts;
    return type;
}

/// One that holds the values of both, as far as 64 bits allow. Nothing if they are of different kinds.
std::optional<ColumnType> common_column_type(ColumnType one, ColumnType other) {
    if (one.kind != other.kind || one.is_list != other.is_list) return std::nullopt;
    const bool is_signed = one.is_signed || other.is_signed;
    const auto needed = [&](ColumnType type) { return type.is_signed == is_signed ? type.width : 2 * type.width; };
    const auto width = static_cast<std::uint8_t>(std::min(std::max(needed(one), needed(other)), 8));
    return ColumnType{one.kind, width, is_signed, one.is_list};
}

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
        if (context_->has_samples) own_columns.emplace_back("period");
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
        for (const Output& output : fields_) {
            if (output.source == nullptr) {
                output.builder->null();
            } else if (output.is_symbol) {
                columns_->visit(*output.source, payload, SymbolAppender{{}, output.builder, columns_, output.source});
            } else {
                columns_->visit(*output.source, payload, ValueAppender{output.builder});
            }
        }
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
