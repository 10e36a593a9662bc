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
    [[nodiscard]] bool is_done() const { return !waiting_ && tree_[0] == kEnded; }

    /// Copies records until `out` is full or a run has to wait, and returns how many.
    /// `runs`, if not null, gets each record's run.
    std::size_t take(std::span<Record> out, std::uint16_t* runs);
    /// A run's next record, or null.
    [[nodiscard]] const Record* head(std::size_t run) const { return runs_[run].next == runs_[run].end ? nullptr : runs_[run].next; }
    [[nodiscard]] std::size_t size() const { return runs_.size(); }

private:
    /// The time, and below it the run.
    using Key = UInt128;
    static constexpr Key kEnded = ~Key{0};

    struct Run {
        const Record* next = nullptr;
        const Record* end = nullptr;
    };

    [[nodiscard]] Key key_of(std::size_t run) const { return head(run) == nullptr ? kEnded : Key{head(run)->time} << 64 | run; }
    Key build(std::size_t node);
    [[gnu::always_inline]] inline Key replay(std::size_t run, Key key);

    std::vector<Run> runs_;
    /// The winner is at 0. Run `i` is the leaf `size() + i`.
    std::vector<Key> tree_;
    std::optional<std::size_t> waiting_;
    bool built_ = false;
};

}  // namespace traceevt
