#pragma once

#include "base/cache.hpp"
#include "stream/sample.hpp"
#include "stream/task_book.hpp"

namespace traceevt {

/// The pid and name of a task as one output spells them. One to a thread and capture.
class TaskTexts {
public:
    using Spell = std::function<void(TextBuffer& out, std::int32_t pid, std::optional<std::string_view> name)>;

    /// The memory for remembering is shared out among that many `files`.
    TaskTexts(const TaskBook& book, Spell spell, std::size_t files = 1) : book_(&book), spell_(std::move(spell)) {
        entries_.limit_to(kMostTasks / files);
    }

    /// `number` is the record's place in the stream, and must not fall from one call to the next. The text is valid
    /// until that call.
    [[gnu::always_inline]] const PaddedText& of(std::int32_t pid, std::uint64_t number) {
        if (const PaddedText* text = settled(pid)) [[likely]] {
            return *text;
        }
        return from_book(pid, number);
    }

    /// What `of` gave before, if that can no longer change. Otherwise null.
    [[gnu::always_inline]] const PaddedText* settled(std::int32_t pid) {
        const Entry* entry = entries_.find(static_cast<std::uint32_t>(pid), kFromBook);
        return entry != nullptr && entry->is_named ? &entry->text : nullptr;
    }

    /// Of the task that was running.
    [[gnu::always_inline]] const PaddedText& of(const Record& record, const Lane& lane, std::uint64_t number) {
        const SamplePart* sample = sample_of(record, lane);
        return sample != nullptr && sample->task[0] != '\0' ? from_sample(*sample) : of(pid_of(record, lane), number);
    }

    [[gnu::always_inline]] void write(TextBuffer& out, const Record& record, const Lane& lane, std::uint64_t number) {
        out.append(of(record, lane, number));
    }

private:
    static constexpr std::size_t kMostTasks = 65536;
    static constexpr std::uint32_t kFromBook = 1;
    static constexpr std::uint32_t kFromSample = 2;

    struct Entry {
        /// A name that is not known may yet be learnt.
        bool is_named = false;
        PaddedText text;
        /// A sample brings its task's name, which can change.
        std::array<char, 16> sample_name{};
    };

    const PaddedText& from_book(std::int32_t pid, std::uint64_t number);
    const PaddedText& from_sample(const SamplePart& sample);
    Entry& spell(std::int32_t pid, std::optional<std::string_view> name, std::uint32_t source);

    const TaskBook* book_;
    Spell spell_;
    Cache<Entry> entries_;
    TextBuffer scratch_;
};

}  // namespace traceevt
