#pragma once

#include <deque>

#include "base/lazy.hpp"
#include "stream/name_search.hpp"
#include "stream/task_book.hpp"

namespace traceevt {

struct RecordBatch;
struct LoadedBlock;

/// Keeps the TaskBooks of a stream, so that a task has the same name under any selection. Scheduler events that the
/// selection drops come as Hidden, and go no further. CPUs that it does not read are searched once a name is missing.
class TaskNaming {
public:
    /// The plan was made with `Needs::task_names`. With `counts`, only those types of that capture give names.
    explicit TaskNaming(const Plan& plan, const std::function<bool(std::size_t, const EventType&)>& counts = {});

    [[nodiscard]] const TaskBook& book(std::size_t file = 0) const { return files_[file].book; }

    /// For any thread. Marks the records that name a new task as Pending.
    void prepare(LoadedBlock& load);
    /// For the serial step.
    void learn(RecordBatch& batch);

private:
    struct File {
        File(const Catalog& catalog, const std::function<bool(const EventType&)>& counts)
            : book(catalog), fields(catalog, counts), all_fields(catalog) {}

        TaskBook book;
        NamingFields fields;
        NamingFields all_fields;
        /// Hidden records of these types are for the consumer too.
        std::vector<std::uint16_t> wanted_hidden;
        bool can_hide = false;
        bool has_other_lanes = false;
        Lazy<std::vector<FirstName>> elsewhere;
        std::size_t taken_from_elsewhere = 0;

        [[nodiscard]] bool names_new_task(const Record& record) const;
        [[nodiscard]] bool is_only_for_names(const Record& record) const;
        [[nodiscard]] bool has_more_elsewhere() const {
            return elsewhere.is_made() && taken_from_elsewhere < elsewhere->size();
        }
    };

    void mark_new_names(const File& file, std::span<Record> records);
    [[nodiscard]] bool lacks_name(const File& file, const Record& record) const;

    const Plan* plan_;
    std::deque<File> files_;
    /// Records that `prepare` has marked and `learn` has not seen. Mostly there are none.
    std::atomic<std::uint64_t> unlearnt_ = 0;
};

}  // namespace traceevt
