#pragma once

#include "report/setup.hpp"

namespace traceevt {

/// A graph record's annotation until it is folded. With it the serial step need not touch the payload, which lies in
/// another core's cache. A kernel's code spans less than 2^40 bytes, and a pid has 22 bits.
struct GraphCall {
    static constexpr std::uint64_t kEntry = 1ULL << 62;
    static constexpr std::uint64_t kExit = 1ULL << 63;

    /// One of those two, the pid and the function.
    std::uint64_t bits = 0;
};

/// Joins a call and its return into one line, when the return is the next record: in its instance for trace-cmd, on
/// its CPU for the kernel. The entry becomes Folded, and gets a FoldedExit; the exit becomes Folded
/// and Hidden. Records that filters drop still stand between the two. In trace-cmd's layout, those of tasks and CPUs
/// that are not selected do not, just as in a file that was cut down to the others.
class GraphFolder {
public:
    explicit GraphFolder(const ReportSetup& setup);

    /// In any thread. Gives each graph record a GraphCall. False if there is none.
    static bool prepare(std::span<Record> records, const ReportSetup::File& file);
    /// In the serial step, for each batch from the first that has graph records.
    void fold(RecordBatch& batch, const Merger& merger);

private:
    struct Sequence {
        /// Its latest record in this batch.
        Record* last = nullptr;
        /// Its next record has been folded into an entry of an earlier batch.
        bool exit_is_next = false;
    };

    [[nodiscard]] const Record* next_in(std::size_t sequence, const Merger& merger) const;

    /// The marks of records that do not count.
    unsigned passed_over_;
    std::vector<std::uint32_t> sequence_of_;
    /// The merger's runs that belong to each sequence.
    std::vector<std::vector<std::size_t>> runs_of_;
    std::vector<Sequence> sequences_;
    /// Those that have records in this batch.
    std::vector<std::uint32_t> open_;
    std::vector<std::pair<Record*, Record*>> pairs_;
};

}  // namespace traceevt
