#include "report/graph_folder.hpp"

#include "report/line_notes.hpp"

#include "schema/common_fields.hpp"

namespace traceevt {

GraphFolder::GraphFolder(const ReportSetup& setup) : passed_over_(setup.options->kernel_layout ? 0 : Record::Foreign) {
    const std::vector<Lane>& lanes = setup.plan->lanes;
    std::size_t runs = 0;
    // The latest, since lanes that have no sub-buffers share one.
    std::vector<std::size_t> run_of_file(setup.files.size());
    runs_of_.resize(std::max(lanes.size(), setup.groups.size()));
    for (std::uint32_t i = 0; i < lanes.size(); ++i) {
        const bool by_cpu = setup.options->kernel_layout;
        sequence_of_.push_back(by_cpu ? i : lanes[i].group);
        graph_of_.push_back(&setup.files[lanes[i].file].graph);
        if (setup.plan->starts_feed(i)) run_of_file[lanes[i].file] = runs++;
        std::vector<std::size_t>& own = runs_of_[sequence_of_.back()];
        if (own.empty() || own.back() != run_of_file[lanes[i].file]) own.push_back(run_of_file[lanes[i].file]);
    }
    sequences_.resize(runs_of_.size());
}

void GraphFolder::prepare(Record& record, const GraphFields& graph, ByteOrder order) {
    const GraphFields::Kind* entry = graph.entry(record);
    const GraphFields::Kind* kind = entry != nullptr ? entry : graph.exit(record);
    if (kind == nullptr) return;
    record.annotate(GraphCall{.function = graph.read(kind->function, record.data) & 0xff'ffff'ffffU,
                              .pid = static_cast<std::uint32_t>(common::pid(record.data, order)) & 0x3fffffU,
                              .is_entry = entry != nullptr,
                              .is_exit = entry == nullptr});
    record.set(Record::Pending);
}

bool GraphFolder::is_exit_of(const Record& entry, const Record& next) const {
    const auto call = entry.annotation<GraphCall>();
    const auto end = next.annotation<GraphCall>();
    return end.is_exit && end.function == call.function && end.pid == call.pid && next.lane == entry.lane &&
           next.type == graph_of_[next.lane]->exit_kind().type;
}

const Record* GraphFolder::next_in(std::size_t sequence, const Merger& merger) const {
    const Record* next = nullptr;
    for (const std::size_t run : runs_of_[sequence]) {
        const std::span<const Record> rest = merger.rest(run);
        const auto head = std::ranges::find_if(rest, [&](const Record& record) {
            return !record.has(passed_over_) && sequence_of_[record.lane] == sequence;
        });
        if (head != rest.end() && (next == nullptr || head->time < next->time)) next = &*head;
    }
    return next;
}

void GraphFolder::fold(RecordBatch& batch, const Merger& merger) {
    const auto join = [](Record& entry, const Record& exit) {
        entry.set(Record::Folded);
        entry.annotate(FoldedExit{exit.data});
    };
    open_.clear();
    for (Record& record : batch.records) {
        if (record.has(passed_over_)) continue;
        const std::uint32_t index = sequence_of_[record.lane];
        Sequence& sequence = sequences_[index];
        Record* entry = std::exchange(sequence.entry, nullptr);
        if (sequence.exit_is_next) [[unlikely]] {
            sequence.exit_is_next = false;
            --expected_exits_;
            record.set(Record::Hidden);
            record.set(Record::Folded);
        } else if (entry != nullptr && is_exit_of(*entry, record)) {
            join(*entry, record);
            record.set(Record::Hidden);
            record.set(Record::Folded);
        } else if (record.annotation<GraphCall>().is_entry && !record.has(Record::Hidden | Record::Loss) &&
                   graph_of_[record.lane]->is_graph(record.type)) {
            sequence.entry = &record;
            if (open_.empty() || open_.back() != index) open_.push_back(index);
        }
    }
    for (const std::uint32_t index : open_) {
        Record* entry = std::exchange(sequences_[index].entry, nullptr);
        const Record* next = entry == nullptr ? nullptr : next_in(index, merger);
        if (next == nullptr || !is_exit_of(*entry, *next)) continue;
        join(*entry, *next);
        sequences_[index].exit_is_next = true;
        ++expected_exits_;
    }
}

}  // namespace traceevt
