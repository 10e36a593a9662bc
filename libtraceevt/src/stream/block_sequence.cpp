#include "stream/block_sequence.hpp"

#include "stream/feed.hpp"

namespace traceevt {

void BlockSequence::settle_stacks(const BlockEdges& edges, LoadedBlock& load) const {
    for (const BlockEdges::EarlyStack& stack : edges.early_stacks) {
        if (stack_owners_.keeps(stack.payload, stack.own_verdict)) continue;
        const std::span<Record> records = load.records();
        const auto found = std::ranges::find(records, stack.payload.data(), &Record::data);
        if (found == records.end()) continue;
        if (stack.stays_hidden) {
            found->set(Record::Hidden);
        } else {
            std::move(found + 1, records.end(), found);
            --load.count;
        }
    }
}

std::span<Record> BlockSequence::follow(const BlockEdges& edges, LoadedBlock* load, std::vector<Damage>& damage) {
    if (load != nullptr) settle_stacks(edges, *load);
    stack_owners_.go_on_with(edges.stack_owners);

    if (edges.has_used_page && zeroed_) damage.push_back(*std::exchange(zeroed_, std::nullopt));
    if (!zeroed_) zeroed_ = edges.zeroed;

    if (in_gap_ && edges.first_time && load != nullptr && load->count != 0) {
        load->storage.insert(load->storage.begin(), hidden_loss(*edges.first_time, load->storage[0].lane));
        ++load->count;
    }
    in_gap_ = edges.ends_in_gap || (in_gap_ && !edges.first_time);

    late_pages_ = edges.late_pages + (edges.has_timely_page ? 0 : late_pages_);
    return load == nullptr ? std::span<Record>{} : load->records();
}

}  // namespace traceevt
