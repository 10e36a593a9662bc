#pragma once

#include "report/event_texts.hpp"

namespace traceevt {

/// Writes the own texts of a run of records ahead of their lines, one type at a time. One to a thread.
class BodyTexts {
public:
    /// More would spread the cost of each type wider, but no longer fit a core's own cache.
    static constexpr std::size_t kMostRecords = 512;

    /// If it `is_cut`, its text is left for its line to write.
    struct Body : Program::Row {
        /// Most texts are shorter. So much is copied without a branch.
        static constexpr std::size_t kUsualSize = 2 * kCopyStep;
        static constexpr std::size_t kMostIndent = 3 * CallDepth::kDeepest;

        [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(end - start); }
        [[nodiscard]] bool is_indented() const { return entry->role == ReportSetup::File::Role::Function; }
        [[nodiscard]] std::size_t indent() const { return 3 * record->annotation<CallLevel>().level; }
        [[nodiscard]] std::size_t room() const { return entry->name.size() + size() + kMostIndent + kUsualSize; }

        /// The event's name and the text.
        [[gnu::always_inline]] char* write(char* at) const {
            const char* text = start;
            const std::size_t text_size = size();
            return write_padded<kUsualSize>(write_name(at), text, text_size);
        }
        [[gnu::always_inline]] char* write_name(char* at) const {
            const bool indents = is_indented();
            at = entry->name.write(at);
            return indents ? write_spaces<kUsualSize>(at, indent()) : at;
        }

        const Record* record = nullptr;
        const EventTexts::Entry* entry = nullptr;
    };

    /// One for each record of the run that is not hidden, until the next call. `events_of` gives a record's EventTexts.
    template <class EventsOf>
    [[gnu::noinline]] std::span<const Body> write(std::span<const Record> run, EventsOf events_of) {
        // Folded returns are hidden in no order that can be foreseen, so they are left out without a branch.
        std::array<const Record*, kMostRecords> shown;  // NOLINT(*-member-init): filled before it is read.
        std::size_t count = 0;
        for (const Record& record : run) {
            shown[count] = &record;
            count += record.has(Record::Hidden) ? 0U : 1U;
        }
        char* room = first_room();
        for (std::size_t i = 0; i < count; ++i) {
            const Record& record = *shown[i];
            __builtin_prefetch(record.data);
            EventTexts& events = *events_of(record);
            EventTexts::Entry& entry = events.entry(record.type);
            const std::size_t list =
                record.size >= entry.least_row_size ? kRows : kOthers + (record.has(Record::Folded) ? 1 : 0);
            Body& body = bodies_[i];
            body = {{record.payload(), record.time, room, room, entry.lists[list]}, &record, &entry};
            room += entry.row_room;
            if (std::exchange(entry.lists[list], &body) == nullptr) [[unlikely]] {
                lists_.push_back({&events, &entry, list});
            }
        }
        write_lists();
        return std::span{bodies_}.first(count);
    }

    /// Enough for any `count` of those.
    [[nodiscard]] std::size_t room_for(std::size_t count) const {
        return count * (longest_name_ + Body::kMostIndent + Program::kWidestRow) + others_.size() + Body::kUsualSize;
    }

private:
    static constexpr std::size_t kRows = 0;
    static constexpr std::size_t kOthers = 1;

    struct List {
        EventTexts* events;
        EventTexts::Entry* entry;
        std::size_t number;
    };

    [[nodiscard]] char* first_room() const {
        return room_.get() + kCacheLine - reinterpret_cast<std::uintptr_t>(room_.get()) % kCacheLine;
    }
    void write_lists();
    void write_others(const List& list, Program::Row* first);

    std::array<Body, kMostRecords> bodies_;
    std::vector<List> lists_;
    std::size_t longest_name_ = 0;
    /// Little of it is ever touched.
    std::unique_ptr<char[]> room_ = std::make_unique_for_overwrite<char[]>((kMostRecords + 1) * Program::kWidestRow);
    TextBuffer scratch_;
    /// The texts that have no Row of their program, end to end, and where each ends.
    TextBuffer others_;
    std::vector<std::pair<Program::Row*, std::size_t>> other_ends_;
};

}  // namespace traceevt
