// One CPU's sub-buffers and their records of every kind, as they are stored.
#pragma once

#include "stream/job.hpp"

namespace traceevt {

/// Throws Error for an input that has none.
void require_subbuffers(const Capture& capture);

/// The window picks whole sub-buffers; the filter picks among their events. It must not outlive its arguments.
class SubBufferWalk {
public:
    SubBufferWalk(const Job& job, const Lane& lane, Loader& loader);

    /// Reads the next block, and gives false if there is none. It calls `visitor.add_subbuffer(block, offset, page)`
    /// for each sub-buffer, `visitor.add_record(record)` for each of its records, and then `visitor.end_block()`.
    template <class Visitor>
    bool visit_next_block(Visitor& visitor) {
        if (has_left_window() || !claim(block_)) return false;
        load(block_, *unpacker_);
        visit(block_, visitor);
        visitor.end_block();
        report(block_);
        return true;
    }

    /// The same in steps. Any threads may `load` at once. Each other step takes the blocks in order, one at a time.
    bool claim(Block& block) { return reader_.claim(block); }
    void load(Block& block, Unpacker& unpacker) const { reader_.load(block, unpacker); }
    template <class Visitor>
    void visit(Block& block, Visitor& visitor) {
        BlockEdges edges;
        for_each_page(block, lane_->instance->layout, [&](std::size_t offset, const kbuf::SubBuffer& page) {
            if (!enter(block, offset, page, edges)) return;
            visitor.add_subbuffer(block, offset, page);
            kbuf::Cursor cursor = page.cursor();
            while (cursor.next_raw()) {
                if (keeps_all_ || is_selected(cursor.record().payload())) visitor.add_record(cursor.record());
            }
            if (cursor.fault() != kbuf::Fault::None)
                block.damage.push_back(page_damage(reader_, block, offset, cursor));
        });
        sequence_.follow(edges, nullptr, block.damage);
    }
    void report(const Block& block) const {
        std::ranges::for_each(block.damage, job_->run().on_damage);
        job_->run().on_progress(block.stored_size);
    }
    /// Then no later block is to be visited.
    [[nodiscard]] bool has_left_window() const { return sequence_.has_left_window(); }

private:
    /// False for a sub-buffer outside the window.
    bool enter(Block& block, std::size_t offset, const kbuf::SubBuffer& page, BlockEdges& edges);
    [[nodiscard]] std::uint64_t corrected(std::uint64_t time) const;
    [[nodiscard]] bool reaches_window(const kbuf::SubBuffer& page) const;

    bool is_selected(Bytes payload) {
        if (payload.size() < common::kSize) return true;
        const Selector::TypeRule& rule = selector_->rule_for(common::type(payload.data(), lane_->order()));
        const Candidate candidate{payload, lane_, common::pid(payload.data(), lane_->order())};
        const bool own = rule.is_uniform ? rule.rule.can_keep() : selector_->judge(rule, candidate) == Verdict::Kept;
        if (rule.is_stack)
            return settled_by_name(*selector_, rule, candidate, own).value_or(stack_owners_.keeps(payload, own));
        stack_owners_.see_event(payload, own);
        return own;
    }

    const Job* job_;
    const Lane* lane_;
    Selector* selector_;
    Unpacker* unpacker_;
    BlockReader reader_;
    bool is_in_order_;
    bool keeps_all_;
    BlockSequence sequence_;
    StackOwners stack_owners_;
    Block block_;
};

}  // namespace traceevt
