#pragma once

#include "report/setup.hpp"

namespace traceevt {

/// A graph record's annotation until it is folded. With it the serial step need not touch the payload, which lies in
/// another core's cache. A kernel's code spans less than 2^40 bytes, and a pid has 22 bits.
struct GraphCall {
    std::uint64_t function : 40 = 0;
    std::uint64_t pid : 22 = 0;
    std::uint64_t is_entry : 1 = 0;
    std::uint64_t is_exit : 1 = 0;
};

/// Joins a call and its return into one line, when the return is the next record: in its instance for trace-cmd, on
/// its CPU for the kernel. The entry becomes Folded, and gets a FoldedExit; the exit becomes Folded
/// and Hidden. Records that filters drop still stand between the two. In trace-cmd's layout, those of tasks and CPUs
/// that are not selected do not, just as in a file that was cut down to the others.
class GraphFolder {
public:
    explicit GraphFolder(const ReportSetup& setup);

    /// In any thread. Marks graph records as Pending, and gives each a GraphCall.
    static void prepare(Record& record, const GraphFields& graph, ByteOrder order);
    /// In the serial step, for each batch that has graph records or follows one.
    void fold(RecordBatch& batch, const Merger& merger);
    [[nodiscard]] bool expects_exits() const { return expected_exits_ != 0; }

private:
    struct Sequence {
        Record* entry = nullptr;
        /// Its next record has been folded into an entry of an earlier batch.
        bool exit_is_next = false;
    };

    [[nodiscard]] bool is_exit_of(const Record& entry, const Record& next) const;
    [[nodiscard]] const Record* next_in(std::size_t sequence, const Merger& merger) const;

    /// The marks of records that do not count.
    unsigned passed_over_;
    std::vector<std::uint32_t> sequence_of_;
    std::vector<const GraphFields*> graph_of_;
    /// The merger's runs that belong to each sequence.
    std::vector<std::vector<std::size_t>> runs_of_;
    std::vector<Sequence> sequences_;
    std::vector<std::uint32_t> open_;
    std::size_t expected_exits_ = 0;
};

}  // namespace traceevt
