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
        if (setup.plan->starts_feed(i)) run_of_file[lanes[i].file] = runs++;
        std::vector<std::size_t>& own = runs_of_[sequence_of_.back()];
        if (own.empty() || own.back() != run_of_file[lanes[i].file]) own.push_back(run_of_file[lanes[i].file]);
    }
    sequences_.resize(runs_of_.size());
}

bool GraphFolder::prepare(std::span<Record> records, const ReportSetup::File& file) {
    const GraphFields& graph = file.graph;
    const ByteOrder order = file.capture->catalog.abi().order;
    bool has_any = false;
    for (Record& record : records) {
        // Calls and returns come in no order that can be foreseen, so no branch tells them apart.
        const GraphFields::Kind& kind = graph.kind_of(record.type);
        if (file.role_of(record.type) != ReportSetup::File::Role::Graph || record.size < kind.minimum_size) continue;
        const std::uint64_t function = kind.function.read(record.data, order) & 0xff'ffff'ffffU;
        const std::uint64_t pid = static_cast<std::uint32_t>(common::pid(record.data, order)) & 0x3fffffU;
        const auto is_exit = static_cast<unsigned>(&kind == &graph.exit_kind());
        record.annotate(GraphCall{GraphCall::kEntry << is_exit | pid << 40 | function});
        has_any = true;
    }
    return has_any;
}

static bool is_exit_of(const Record& entry, const Record& next) {
    const std::uint64_t call = entry.annotation<GraphCall>().bits;
    // Each term is 0 if it holds, so that one comparison tells.
    const std::uint64_t misses = (~call & GraphCall::kEntry) |
                                 (call ^ next.annotation<GraphCall>().bits ^ GraphCall::kEntry ^ GraphCall::kExit) |
                                 static_cast<unsigned>(entry.lane ^ next.lane) |
                                 (entry.marks & unsigned{Record::Hidden | Record::Loss}) |
                                 (next.marks & unsigned{Record::Loss});
    return misses == 0;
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
    const auto hide = [](Record& exit) {
        exit.set(Record::Hidden);
        exit.set(Record::Folded);
    };
    pairs_.resize(std::max(pairs_.size(), batch.records.size()));
    std::size_t count = 0;
    for (Record& record : batch.records) {
        if (record.has(passed_over_)) continue;
        const std::uint32_t index = sequence_of_[record.lane];
        Sequence& sequence = sequences_[index];
        if (Record* before = std::exchange(sequence.last, &record)) [[likely]] {
            pairs_[count] = {before, &record};
            count += is_exit_of(*before, record) ? 1U : 0U;
            continue;
        }
        open_.push_back(index);
        if (std::exchange(sequence.exit_is_next, false)) hide(record);
    }
    for (const auto& [entry, exit] : std::span{pairs_}.first(count)) {
        join(*entry, *exit);
        hide(*exit);
    }
    for (const std::uint32_t index : open_) {
        Record* last = std::exchange(sequences_[index].last, nullptr);
        const bool is_entry = (last->annotation<GraphCall>().bits & GraphCall::kEntry) != 0;
        const Record* next = is_entry ? next_in(index, merger) : nullptr;
        if (next == nullptr || !is_exit_of(*last, *next)) continue;
        join(*last, *next);
        sequences_[index].exit_is_next = true;
    }
    open_.clear();
}

}  // namespace traceevt
