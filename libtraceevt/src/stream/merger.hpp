#pragma once

#include "stream/plan.hpp"

namespace traceevt {

/// Merges runs by time with a tree of losers. A tie goes to the run with the lowest number, and no run is reordered.
class Merger {
public:
    explicit Merger(std::size_t runs);

    /// The run that must be given more records, or ended, before the merge can go on.
    [[nodiscard]] std::optional<std::size_t> waiting() const { return waiting_; }
    /// Gives the waiting run its next records. None ends it.
    void supply(std::span<const Record> records);
    [[nodiscard]] bool is_done() const { return !waiting_ && ended_ == size(); }

    /// Copies records until `out` is full or a run has to wait, and returns how many.
    /// `runs`, if not null, gets each record's run.
    std::size_t take(std::span<Record> out, std::uint16_t* runs);
    /// Asks for the memory that taking `count` records will need. Another thread may have taken the last.
    void prefetch(std::size_t count) const;
    /// A run's next record, or null.
    [[nodiscard]] const Record* head(std::size_t run) const {
        return runs_[run].next == runs_[run].end ? nullptr : runs_[run].next;
    }
    /// The rest of the records that a run was last given.
    [[nodiscard]] std::span<const Record> rest(std::size_t run) const { return {runs_[run].next, runs_[run].end}; }
    [[nodiscard]] std::size_t size() const { return runs_.size(); }

private:
    struct Run {
        const Record* next = nullptr;
        const Record* end = nullptr;
    };

    /// A key is the time and below it the run. The winner is at 0, and run `i` is the leaf `size() + i`.
    template <class Key>
    using Tree = std::vector<Key>;

    template <class Key>
    [[nodiscard]] Key key_of(std::size_t run) const;
    template <class Key>
    Key build(Tree<Key>& tree, std::size_t node);
    void rebuild();
    template <class Key>
    std::size_t take(Tree<Key>& tree, std::span<Record> out, std::uint16_t* runs);

    std::vector<Run> runs_;
    /// One of them is in use. Narrow keys make each level two instructions.
    Tree<std::uint64_t> narrow_;
    Tree<UInt128> wide_;
    std::uint64_t base_ = 0;
    std::size_t ended_ = 0;
    std::optional<std::size_t> waiting_;
};

}  // namespace traceevt
