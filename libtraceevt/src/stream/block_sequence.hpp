// Blocks are loaded in any order, so what one takes from those before it on its CPU is settled afterwards.
#pragma once

#include "stream/selector.hpp"

namespace traceevt {

struct LoadedBlock;

/// What a block leaves open at its start, and hands on at its end.
struct BlockEdges {
    /// A stack whose event lies in an earlier block.
    struct EarlyStack {
        Bytes payload;
        bool own_verdict = false;
        bool stays_hidden = false;
    };

    std::vector<EarlyStack> early_stacks;
    StackOwners stack_owners;
    /// The corrected time of its first sub-buffer that has records, if one does.
    std::optional<std::uint64_t> first_time;
    /// Whether any claims to have records, even if that claim is damaged.
    bool has_used_page = false;
    /// For the first of the zeroed sub-buffers at its end. They are damage only if records follow.
    std::optional<Damage> zeroed;
    /// Events are missing after its last record, and the plan asks for gaps.
    bool ends_in_gap = false;
    /// How many sub-buffers at its end lie after the window, and whether any before them does not.
    std::uint32_t late_pages = 0;
    bool has_timely_page = false;

    /// For each sub-buffer that has records.
    void add_page(std::uint64_t time, bool is_late) {
        if (!first_time) first_time = time;
        late_pages = is_late ? late_pages + 1 : 0;
        has_timely_page = has_timely_page || !is_late;
    }
};

class BlockSequence {
public:
    explicit BlockSequence(bool is_live = false) : late_pages_to_stop_(is_live ? 2 : 16) {}

    /// Takes the next block, and gives its records. `load` may be null if it has none.
    std::span<Record> follow(const BlockEdges& edges, LoadedBlock* load, std::vector<Damage>& damage);
    /// A sub-buffer's time can be wrong, so it takes several in a row to end the window.
    [[nodiscard]] bool has_left_window() const { return late_pages_ >= late_pages_to_stop_; }

private:
    void settle_stacks(const BlockEdges& edges, LoadedBlock& load) const;

    std::uint32_t late_pages_to_stop_;
    StackOwners stack_owners_;
    std::optional<Damage> zeroed_;
    bool in_gap_ = false;
    std::uint32_t late_pages_ = 0;
};

}  // namespace traceevt
