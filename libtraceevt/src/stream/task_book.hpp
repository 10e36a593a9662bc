#pragma once

#include <atomic>

#include "stream/sample.hpp"

namespace traceevt {

/// One capture's task names: those that were saved, and those that scheduler events teach as they pass. As in
/// trace-cmd a name is never replaced, and it holds from the record after the one that taught it.
class TaskBook {
public:
    explicit TaskBook(const Catalog& catalog);

    /// Whether events of this type can teach.
    [[nodiscard]] bool is_teacher(std::uint16_t type) const {
        return type == teachers_[0].type || type == teachers_[1].type || type == teachers_[2].type;
    }
    /// Whether a teacher's record names a task that has no name yet. For any thread.
    [[nodiscard]] bool has_news(const Record& record) const;
    /// Marks those records as Pending.
    void mark_news(std::span<Record> records) const {
        for (Record& record : records) {
            if (is_teacher(record.type) && !record.has(Record::Loss) && has_news(record)) record.set(Record::Pending);
        }
    }
    /// For the serial step. `number` is the record's place in the stream.
    void learn(const Record& record, std::uint64_t number);

    /// The name as of record `number`. For any thread, once the serial step has passed that record.
    [[nodiscard]] std::optional<std::string_view> name(std::int32_t pid, std::uint64_t number) const;
    /// Whether `name` could give one, for some record.
    [[nodiscard]] bool knows(std::int32_t pid) const;
    /// The name of the task that was running, which a perf sample brings itself.
    [[nodiscard]] std::optional<std::string_view> name(const Record& record, const Lane& lane,
                                                       std::uint64_t number) const;

private:
    struct Lesson {
        const Field* pid;
        const Field* name;
    };
    struct Teacher {
        std::uint32_t type = UINT32_MAX;
        std::vector<Lesson> lessons;
    };
    struct Entry {
        /// The first record that it holds for.
        std::uint64_t since = 0;
        std::array<char, 16> text{};
    };
    /// The names of 64 pids in a row.
    struct Page {
        std::atomic<std::uint64_t> known = 0;
        std::unique_ptr<std::array<Entry, 64>> learnt;
    };
    /// Pages come in shelves, so that a small trace touches little memory.
    using Shelf = std::array<Page, 256>;

    [[nodiscard]] const Page* page_of(std::int32_t pid) const;
    Page& page_for(std::int32_t pid);
    [[nodiscard]] const std::vector<Lesson>& lessons_of(const Record& record) const;

    const Catalog* catalog_;
    std::array<Teacher, 3> teachers_;
    std::array<std::atomic<Shelf*>, 256> shelves_{};
    std::vector<std::unique_ptr<Shelf>> owned_;
};

}  // namespace traceevt
