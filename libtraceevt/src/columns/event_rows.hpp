// How events become rows, and the columns that say when and where each happened.
#pragma once

#include "columns/event_dictionary.hpp"
#include "columns/table_builder.hpp"
#include "columns/trace_columns.hpp"

namespace traceevt {

using EventList = std::span<const Event* const>;

/// What all tables of one pass share.
class TableContext {
public:
    explicit TableContext(const Trace& trace);

    /// Made on first use.
    const EventDictionary& dictionary();

    [[nodiscard]] std::size_t file_of(const Event& event) const { return is_merged ? event.file() : 0; }
    [[gnu::always_inline]] void add_task_name(ArrayBuilder& column, const Event& event, std::int32_t pid) {
        RecentTask& recent = recent_tasks_[static_cast<std::uint32_t>(pid) % recent_tasks_.size()];
        if (recent.pid == pid) return column.text(recent.name);
        const std::optional<std::string_view> name = event.task_name();
        column.text_or_null(name);
        // A name, once it is known, stays. But each sample brings its own, and each file has its own pids.
        if (name && !has_samples && !is_merged) recent = {pid, PaddedText{*name}};
    }

    TraceColumns columns;
    bool is_merged;
    bool has_instances = false;
    bool has_samples = false;
    bool has_periods = false;
    bool has_times = true;

private:
    struct RecentTask {
        std::optional<std::int32_t> pid;
        PaddedText name;
    };

    std::optional<EventDictionary> dictionary_;
    std::array<RecentTask, 512> recent_tasks_;
};

/// Each column is null where it is not there, or not wanted.
class EventHeading {
public:
    /// Offers `ts`, `cpu`, `pid`, `comm`, `instance`, `file` and `event`.
    EventHeading(TableBuilder& table, TableContext& context, bool with_event);
    /// Offers `period`, which comes after an event's fields.
    void offer_period(TableBuilder& table);

    /// A column at a time, which is far cheaper than a row at a time.
    void add_rows(EventList events);

private:
    TableContext* context_;
    const EventDictionary* dictionary_ = nullptr;
    ArrayBuilder* ts_;
    ArrayBuilder* cpu_;
    ArrayBuilder* pid_;
    ArrayBuilder* comm_;
    ArrayBuilder* instance_ = nullptr;
    ArrayBuilder* file_ = nullptr;
    ArrayBuilder* event_ = nullptr;
    ArrayBuilder* period_ = nullptr;
    std::vector<std::int32_t> pids_;
};

/// Turns events into the rows of one table.
class EventRows {
public:
    EventRows() = default;
    EventRows(const EventRows&) = delete;
    EventRows& operator=(const EventRows&) = delete;
    virtual ~EventRows() = default;

    virtual void add(EventList events) = 0;
};

/// A row for each event. `types` has the table's type in each file, or null where a file lacks it. With no types the
/// table is of all events. Throws Error if the files disagree on what a field is.
std::unique_ptr<EventRows> make_field_rows(TableBuilder& table, TableContext& context,
                                           const std::vector<const EventType*>& types);
/// A row for each frame of a sample's call chain, or of a stack.
std::unique_ptr<EventRows> make_call_chain_rows(TableBuilder& table, TableContext& context);

}  // namespace traceevt
