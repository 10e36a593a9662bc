// One pass over a trace, as batches of columns. Nothing here needs the interpreter.
#pragma once

#include <deque>

#include "array_builder.hpp"
#include "decoder.hpp"

namespace traceevt::python {

struct TableRequest {
    Trace trace;
    /// Null for a table of all events, which has their names in place of their fields.
    const EventType* type = nullptr;
    Selection selection;
    /// Nothing for all of them.
    std::optional<std::vector<std::string>> columns;
    std::size_t batch_size = 0;
};

class TableReader {
public:
    /// Throws Error for a column that the table does not have. No record is read yet.
    explicit TableReader(TableRequest request);

    [[nodiscard]] std::vector<std::string> column_names() const;
    [[nodiscard]] ArrowSchema schema() const;
    /// At the end, an array with no `release`. A failure is thrown after the rows that came before it.
    ArrowArray next_batch();

private:
    static constexpr std::size_t kRecentTasks = 512;

    /// The columns that do not come from a field. Null where one is not there, or not wanted.
    struct Heading {
        ArrayBuilder* ts;
        ArrayBuilder* cpu;
        ArrayBuilder* pid;
        ArrayBuilder* comm;
        ArrayBuilder* instance;
        ArrayBuilder* period;
        ArrayBuilder* event;
    };
    struct RecentTask {
        std::optional<std::int32_t> pid;
        PaddedText name;
    };

    /// Null if the column is not wanted.
    ArrayBuilder* offer(std::string name, ArrayType type);
    void list_event_names();
    void choose_columns();
    void fill(std::size_t& rows);
    void add_heading(const Event& event);
    void add_task_name(const Event& event, std::int32_t pid);

    TableRequest request_;
    Decoder decoder_;
    std::vector<std::string> offered_;
    std::deque<ArrayBuilder> builders_;
    std::vector<const ArrayBuilder*> columns_;
    Heading heading_{};
    std::vector<std::pair<Cell, ArrayBuilder*>> fields_;
    /// For each id, its place in the dictionary of `event`.
    std::vector<std::uint32_t> event_words_;
    std::vector<RecentTask> recent_tasks_{kRecentTasks};
    std::optional<Events> events_;
    bool ended_ = false;
    std::exception_ptr failure_;
};

}  // namespace traceevt::python
