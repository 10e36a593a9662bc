// One pass over events that fills several tables.
#include <numeric>

#include "columns/event_rows.hpp"
#include "columns/span_table.hpp"
#include "columns/subbuffer_table.hpp"
#include "filter/filter.hpp"

namespace traceevt {
namespace {

class EventTablePass final : public detail::TablePass {
public:
    EventTablePass(const Trace& trace, std::vector<TableRequest> requests, Selection selection)
        : context_(trace), selection_(std::move(selection)), by_type_(context_.columns.captures().size()) {
        std::vector<const EventType*> all_types;
        for (TableRequest& request : requests) {
            const std::vector<const EventType*> types = type_in_each_file(request.type);
            TableBuilder& table = tables.emplace_back(std::move(request.columns));
            Target& target = targets_.emplace_back();
            target.table = &table;
            target.rows = request.rows == TableRequest::Rows::CallChains ? make_call_chain_rows(table, context_)
                                                                         : make_field_rows(table, context_, types);
            table.choose_columns();
            subscribe(&target, types);
            std::ranges::copy_if(types, std::back_inserter(all_types), std::identity{});
        }
        if (of_all_types_.empty() && selection_.types.empty()) selection_.types = std::move(all_types);
        selection_.losses = false;
        trace.validate(selection_);
    }

private:
    struct Target {
        std::unique_ptr<EventRows> rows;
        const TableBuilder* table = nullptr;
        /// Those that are its own, and have no rows yet.
        std::vector<const Event*> events;
    };

    /// Empty for no type.
    [[nodiscard]] std::vector<const EventType*> type_in_each_file(const EventType* type) const {
        std::vector<const EventType*> types;
        if (type == nullptr) return types;
        bool is_own = false;
        for (const Capture* capture : context_.columns.captures()) {
            const Catalog& catalog = capture->catalog;
            const bool is_here = is_in_catalog(catalog, type);
            is_own = is_own || is_here;
            const EventType* found = is_here ? type : catalog.find(type->system(), type->name());
            // The same format may be listed twice, and events have the first.
            types.push_back(found == nullptr ? nullptr : catalog.find(found->id()));
        }
        if (!is_own) throw Error("the type " + type->name() + " is of another trace");
        return types;
    }

    void subscribe(Target* target, const std::vector<const EventType*>& types) {
        if (types.empty()) of_all_types_.push_back(target);
        for (std::size_t file = 0; file < types.size(); ++file) {
            if (types[file] == nullptr) continue;
            const std::size_t id = types[file]->id();
            if (id >= by_type_[file].size()) by_type_[file].resize(id + 1);
            by_type_[file][id].push_back(target);
        }
    }

    bool fill() override {
        if (!events_) events_ = context_.columns.trace().events(selection_);
        if (ready_.empty()) ready_ = events_->next_events();
        if (ready_.empty()) return false;
        ready_ = ready_.subspan(share_out(ready_));
        for (Target& target : targets_) {
            if (!target.events.empty()) target.rows->add(target.events);
            target.events.clear();
        }
        return true;
    }

    /// Gives each table its events, until one has as many as its batch has room for. Returns how many were passed.
    std::size_t share_out(std::span<const Event> events) {
        const bool has_typed_tables = of_all_types_.size() != targets_.size();
        std::size_t count = events.size();
        for (const Target* target : of_all_types_) count = std::min(count, batch_size - target->table->rows());
        for (std::size_t i = 0; has_typed_tables && i < count; ++i) {
            const Event& event = events[i];
            const std::vector<std::vector<Target*>>& by_id = by_type_[context_.file_of(event)];
            if (event.type() == nullptr || event.type()->id() >= by_id.size()) continue;
            for (Target* target : by_id[event.type()->id()]) {
                target->events.push_back(&event);
                if (target->table->rows() + target->events.size() == batch_size) count = i + 1;
            }
        }
        for (Target* target : of_all_types_) {
            target->events.resize(count);
            std::iota(target->events.begin(), target->events.end(), events.data());
        }
        return count;
    }

    void close() override { events_.reset(); }

    TableContext context_;
    Selection selection_;
    std::deque<Target> targets_;
    std::vector<Target*> of_all_types_;
    /// By file and id.
    std::vector<std::vector<std::vector<Target*>>> by_type_;
    std::optional<Events> events_;
    std::span<const Event> ready_;
};

}  // namespace

TableReader::TableReader(const Trace& trace, std::vector<TableRequest> tables, Selection selection,
                         std::size_t batch_size) {
    if (tables.empty()) throw Error("a reader needs at least one table");
    if (batch_size == 0) throw Error("a batch needs at least one row");
    const auto stands_alone = [](const TableRequest& table) {
        return table.rows == TableRequest::Rows::SubBuffers || table.rows == TableRequest::Rows::Spans;
    };
    if (std::ranges::none_of(tables, stands_alone)) {
        pass_ = std::make_unique<EventTablePass>(trace, std::move(tables), std::move(selection));
    } else if (tables.size() != 1 || tables[0].type != nullptr) {
        throw Error("a table of sub-buffers or spans takes no type, and needs a pass of its own");
    } else if (tables[0].rows == TableRequest::Rows::Spans) {
        pass_ = make_span_pass(trace, tables[0], selection);
    } else {
        pass_ = make_subbuffer_pass(trace, std::move(tables[0].columns), std::move(selection));
    }
    pass_->batch_size = batch_size;
}

TableReader::TableReader(TableReader&& other) noexcept = default;
TableReader& TableReader::operator=(TableReader&& other) noexcept = default;
TableReader::~TableReader() = default;

std::size_t TableReader::table_count() const noexcept {
    return pass_->tables.size();
}

TableBatch TableReader::layout(std::size_t table) const {
    if (table >= table_count()) throw Error("there is no table " + std::to_string(table));
    return {table, 0, pass_->tables[table].layout().columns};
}

std::optional<TableBatch> TableReader::next() {
    return pass_->next();
}

}  // namespace traceevt
