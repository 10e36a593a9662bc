#pragma once

#include "stream/job.hpp"

namespace traceevt {

/// A RecordBatch as Events. It stands behind each of them.
class detail::EventBatch {
public:
    /// `plan` has task names, which `names` learns.
    EventBatch(const Plan& plan, const TaskNaming& names, bool with_losses);

    /// The batch must have its origins. The events are valid as long as it is, or until the next call.
    std::span<const Event> events_of(const RecordBatch& batch);

    static const Record& record_of(const Event& event) { return event.batch_->batch_->records[event.index_]; }
    static const Lane& lane_of(const Event& event) { return event.batch_->plan_->lanes[record_of(event).lane]; }
    static std::optional<std::string_view> task_name_of(const Event& event);
    static Position position_of(const Event& event);

private:
    const Plan* plan_;
    const TaskNaming* names_;
    unsigned left_out_;
    /// For each lane, its catalog's types by id.
    std::vector<std::span<const EventType* const>> types_;
    const RecordBatch* batch_ = nullptr;
    std::vector<Event> events_;
};

/// `Position::stream`. It must not depend on the selection, which decides the lanes.
std::uint32_t stream_of(const Plan& plan, const Lane& lane);

}  // namespace traceevt
