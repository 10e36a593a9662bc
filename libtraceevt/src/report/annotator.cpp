#include "report/annotator.hpp"

#include <fmt/core.h>

namespace traceevt {

using Role = ReportSetup::File::Role;

/// Member by member: a copy of a whole optional would wait for the two stores that made it.
static void note_gap(std::optional<std::int64_t>& gap, std::optional<std::uint64_t>& last, std::uint64_t time) {
    if (last) {
        gap.emplace(static_cast<std::int64_t>(time - *last));
    } else {
        gap.reset();
    }
    last.emplace(time);
}

Annotator::Annotator(ReportSetup& setup)
    : setup_(&setup),
      folder_(setup),
      rounds_differences_(setup.plan->captures.back()->corrections.ticks_per_second == 0 &&
                          !setup.options->nanoseconds && setup.plan->captures[0]->lists_clocks &&
                          setup.plan->captures[0]->unit() == TimeUnit::Nanoseconds) {
    if (setup.options->wakeups) wakeups_.emplace(*setup.plan);
    for (const Lane& lane : setup.plan->lanes) {
        lanes_.push_back({.file = &setup.files[lane.file], .seen = !setup.groups[lane.group].was_overrun});
        unseen_lanes_ += lanes_.back().seen ? 0U : 1U;
    }
}

void Annotator::annotate(RecordBatch& batch, const Merger& merger) {
    if (setup_->has_function_records) indent_calls(batch);
    if (setup_->has_graph_records) folder_.fold(batch, merger);
    if (wakeups_) wakeups_->look_at(batch, merger);
    if (unseen_lanes_ != 0) mark_first_records(batch);
    if (setup_->has_notes() || setup_->options->on_time_fault) note_times(batch);
    if (!setup_->has_kernel_graph) return;
    std::vector<LineNotes>& notes = notes_of(batch);
    notes.resize(batch.records.size());
    for (std::size_t i = 0; i < batch.records.size(); ++i) {
        // A return that was folded is part of its call's line. Other hidden records still open and close calls.
        const Record& record = batch.records[i];
        if (record.has(Record::Loss) || (record.has(Record::Hidden) && record.has(Record::Folded))) continue;
        notes[i].graph = graph_note(record);
    }
}

[[gnu::flatten]] void Annotator::indent_calls(RecordBatch& batch) {
    for (Record& record : batch.records) {
        if (!record.has(Record::Pending)) continue;
        LaneState& lane = lanes_[record.lane];
        if (lane.file->role_of(record.type) == Role::Function)
            record.annotate(lane.calls.level_of(record.annotation<CallNames>()));
    }
}

void Annotator::mark_first_records(RecordBatch& batch) {
    for (Record& record : batch.records) {
        if (record.has(Record::Hidden) || std::exchange(lanes_[record.lane].seen, true)) continue;
        --unseen_lanes_;
        if (batch.first != 0 || &record != batch.records.data()) record.set(Record::FirstOfCpu);
    }
}

void Annotator::note_times(RecordBatch& batch) {
    const ReportOptions& options = *setup_->options;
    std::vector<LineNotes>& notes = notes_of(batch);
    notes.resize(batch.records.size());
    for (std::size_t i = 0; i < notes.size(); ++i) {
        const Record& record = batch.records[i];
        if (wakeups_) notes[i].wakeup = wakeups_->see(record);
        if (record.has(Record::Hidden | Record::Loss)) continue;
        const std::uint64_t shown = rounds_differences_ ? (record.time + kMicrosecond / 2) / kMicrosecond : record.time;
        note_gap(notes[i].difference, last_time_, shown);
        const std::uint64_t before = lanes_[record.lane].last_time.value_or(0);
        note_gap(notes[i].delta, lanes_[record.lane].last_time, record.time);
        if (before > record.time && options.on_time_fault) {
            const Lane& lane = setup_->plan->lanes[record.lane];
            options.on_time_fault(fmt::format("{}: CPU {}: time runs backwards, from {} to {}", lane.capture->name,
                                              cpu_text(lane.cpu), time_text(before, lane.unit()),
                                              time_text(record.time, lane.unit())));
        }
    }
}

GraphNote Annotator::graph_note(const Record& record) {
    LaneState& lane = lanes_[record.lane];
    const GraphFields& graph = lane.file->graph;
    const std::int32_t pid = pid_of(record, setup_->plan->lanes[record.lane]);
    if (const auto before = std::exchange(lane.graph_pid, pid); before && before != pid) lane.changed_from = before;
    GraphNote note{.previous_task = lane.changed_from};
    if (!record.has(Record::Hidden)) lane.changed_from.reset();
    const GraphFields::Kind* entry = graph.entry(record);
    const GraphFields::Kind* kind = entry != nullptr ? entry : graph.exit(record);
    if (kind == nullptr) {
        note.comment_depth = static_cast<std::uint16_t>(lane.graph_depth > 1 ? lane.graph_depth : 0);
        return note;
    }
    const std::size_t depth = graph.depth(*kind, record.data);
    const std::uint64_t function = graph.read(kind->function, record.data);
    const bool opens = entry != nullptr && !record.has(Record::Folded);
    if (lane.open_calls.size() <= depth) lane.open_calls.resize(depth + 1);
    note.unmatched = std::exchange(lane.open_calls[depth], opens ? function : 0) != function;
    lane.graph_depth = opens ? depth + 1 : depth;
    return note;
}

}  // namespace traceevt
