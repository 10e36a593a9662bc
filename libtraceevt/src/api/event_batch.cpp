#include "api/event_batch.hpp"

#include "catalog/parts.hpp"

namespace traceevt {

std::uint32_t stream_of(const Plan& plan, const Lane& lane) {
    std::uint32_t stream = 0;
    for (const Capture* capture : plan.captures) {
        if (!capture->has_subbuffers()) {
            if (capture == lane.capture) break;
            ++stream;
        }
        for (const Instance& instance : capture->instances) {
            for (const CpuData& data : instance.cpus) {
                if (&data == lane.data) return stream;
                stream += data.size != 0 ? 1 : 0;
            }
        }
    }
    return stream;
}

namespace detail {

EventBatch::EventBatch(const Plan& plan, const TaskNaming& names, bool with_losses)
    : plan_(&plan), names_(&names), left_out_(with_losses ? Record::Hidden : Record::Hidden | Record::Loss) {
    for (const Lane& lane : plan.lanes) types_.emplace_back(parts_of(lane.capture->catalog).by_id);
}

std::span<const Event> EventBatch::events_of(const RecordBatch& batch) {
    batch_ = &batch;
    const std::span<const Record> records = batch.records;
    while (events_.size() < records.size()) events_.emplace_back().batch_ = this;
    Event* event = events_.data();
    for (std::uint32_t index = 0; index < records.size(); ++index) {
        const Record& record = records[index];
        if (record.has(left_out_)) continue;
        // Another core has loaded it, and nearly every caller will read it.
        __builtin_prefetch(record.data);
        const std::span<const EventType* const> types = types_[record.lane];
        event->timestamp_ = record.time;
        event->payload_ = record.data;
        event->type_ = record.type < types.size() && record.data != nullptr ? types[record.type] : nullptr;
        event->size_ = record.size;
        event->index_ = index;
        ++event;
    }
    return {events_.data(), event};
}

std::optional<std::string_view> EventBatch::task_name_of(const Event& event) {
    const Lane& lane = lane_of(event);
    return event.batch_->names_->book(lane.file).name(record_of(event), lane,
                                                      event.batch_->batch_->first + event.index_);
}

Position EventBatch::position_of(const Event& event) {
    const Lane& lane = lane_of(event);
    const LoadedBlock& block = *event.batch_->batch_->origins[event.index_];
    const std::uint32_t stream = stream_of(*event.batch_->plan_, lane);
    if (event.is_loss()) return {stream, block.address, UINT32_MAX};
    // The size of blocks depends on the selection, but that of sub-buffers and chunks does not.
    const auto offset = static_cast<std::uint32_t>(event.payload_ - as_bytes(block.bytes).data());
    const bool is_plain = lane.has_subbuffers() && !lane.data->is_compressed();
    const std::uint32_t page = is_plain ? offset - offset % lane.instance->layout.size : 0;
    return {stream, block.address + page, offset - page};
}

}  // namespace detail
}  // namespace traceevt
