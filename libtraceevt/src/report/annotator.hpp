#pragma once

#include "report/call_depth.hpp"
#include "report/graph_folder.hpp"
#include "report/line_notes.hpp"
#include "report/wakeup_timer.hpp"

namespace traceevt {

/// A report's serial step: it settles all that a line takes from other records.
class Annotator {
public:
    explicit Annotator(ReportSetup& setup);

    void annotate(RecordBatch& batch, const Merger& merger);
    [[nodiscard]] std::string summary() const { return wakeups_ ? wakeups_->summary() : ""; }

private:
    struct LaneState {
        ReportSetup::File* file = nullptr;
        CallDepth calls;
        std::optional<std::uint64_t> last_time;
        bool seen = false;
        std::optional<std::int32_t> graph_pid;
        /// The task before that one, until a line has shown the change.
        std::optional<std::int32_t> changed_from;
        std::size_t graph_depth = 0;
        std::vector<std::uint64_t> open_calls;
    };

    void indent_calls(RecordBatch& batch);
    void note_times(RecordBatch& batch);
    void mark_first_records(RecordBatch& batch);
    GraphNote graph_note(const Record& record);

    ReportSetup* setup_;
    std::vector<LaneState> lanes_;
    GraphFolder folder_;
    std::optional<WakeupTimer> wakeups_;
    std::optional<std::uint64_t> last_time_;
    bool rounds_differences_;
    std::size_t unseen_lanes_ = 0;
};

}  // namespace traceevt
