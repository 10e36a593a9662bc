#include "report/body_texts.hpp"

namespace traceevt {

void BodyTexts::write_others(const List& list, Program::Row* first) {
    constexpr std::size_t kMostText = 1U << 20;
    for (Program::Row* row = first; row != nullptr; row = row->next) {
        const Record& record = *static_cast<const Body*>(row)->record;
        row->is_cut = list.entry->is_left_to_line || record.has(Record::Loss) || others_.size() > kMostText;
        if (row->is_cut) continue;
        list.events->write_body_or_call(others_, *list.entry, record);
        other_ends_.emplace_back(row, others_.size());
    }
}

void BodyTexts::write_lists() {
    others_.clear();
    for (const List& list : lists_) {
        Program::Row* first = std::exchange(list.entry->lists[list.number], nullptr);
        longest_name_ = std::max(longest_name_, list.entry->name.size());
        if (list.number == kRows) {
            list.events->write_rows(*list.entry, first, scratch_);
        } else {
            write_others(list, first);
        }
    }
    // Only now do they lie where they will stay.
    char* const text = others_.since(0).data();
    char* start = text;
    for (const auto& [row, end] : other_ends_) {
        row->start = start;
        row->end = start = text + end;
    }
    lists_.clear();
    other_ends_.clear();
}

}  // namespace traceevt
