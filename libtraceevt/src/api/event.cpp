#include "api/event_batch.hpp"
#include "stream/sample.hpp"

namespace traceevt {

using detail::EventBatch;

std::optional<std::uint32_t> Event::cpu() const noexcept {
    return EventBatch::lane_of(*this).cpu;
}

const std::string& Event::instance() const noexcept {
    return EventBatch::lane_of(*this).instance->name;
}

std::size_t Event::file() const noexcept {
    return EventBatch::lane_of(*this).file;
}

std::optional<std::uint64_t> Event::lost_count() const noexcept {
    return is_loss() ? EventBatch::record_of(*this).lost_count() : std::nullopt;
}

std::int32_t Event::pid() const noexcept {
    return is_loss() ? -1 : pid_of(EventBatch::record_of(*this), EventBatch::lane_of(*this));
}

std::optional<std::string_view> Event::task_name() const {
    return is_loss() ? std::nullopt : EventBatch::task_name_of(*this);
}

std::uint64_t Event::period() const noexcept {
    return is_loss() ? 0 : weight_of(EventBatch::record_of(*this), EventBatch::lane_of(*this));
}

std::span<const std::uint64_t> Event::call_chain() const noexcept {
    const SamplePart* sample =
        is_loss() ? nullptr : sample_of(EventBatch::record_of(*this), EventBatch::lane_of(*this));
    return sample == nullptr ? std::span<const std::uint64_t>{} : sample->call_chain();
}

std::span<const std::uint64_t> Event::frame_keys() const noexcept {
    const SamplePart* sample =
        is_loss() ? nullptr : sample_of(EventBatch::record_of(*this), EventBatch::lane_of(*this));
    return sample == nullptr ? std::span<const std::uint64_t>{} : sample->frame_keys();
}

Position Event::position() const noexcept {
    return EventBatch::position_of(*this);
}

}  // namespace traceevt
