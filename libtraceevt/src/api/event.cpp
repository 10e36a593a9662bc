#include "api/event_source.hpp"
#include "catalog/parts.hpp"

namespace traceevt {

std::optional<std::uint32_t> Event::cpu() const noexcept {
    return source_->lane_of(*record_).cpu;
}

const std::string& Event::instance() const noexcept {
    return source_->lane_of(*record_).instance->name;
}

std::optional<std::uint64_t> Event::lost_count() const noexcept {
    return is_loss() && record_->note != Record::kUnknownCount ? std::optional{record_->note} : std::nullopt;
}

const EventType* Event::type() const noexcept {
    return is_loss() ? nullptr : source_->lane_of(*record_).capture->catalog.find(record_->type);
}

std::int32_t Event::pid() const noexcept {
    return is_loss() ? -1 : pid_of(*record_, source_->lane_of(*record_));
}

std::optional<std::string_view> Event::task_name() const {
    return source_->task_name(*record_);
}

std::uint64_t Event::period() const noexcept {
    return is_loss() ? 0 : weight_of(*record_, source_->lane_of(*record_));
}

std::span<const std::uint64_t> Event::call_chain() const noexcept {
    if (is_loss() || !source_->lane_of(*record_).has_samples()) return {};
    return SampleHeader::of(*record_).call_chain();
}

Position Event::position() const noexcept {
    return source_->position_of(*record_);
}

Events::Events(std::unique_ptr<detail::EventSource> source) : source_(std::move(source)) {
    event_.source_ = source_.get();
    event_.types_ = source_->catalog().parts().by_id;
}

Events::Events(Events&& other) noexcept = default;
Events& Events::operator=(Events&& other) noexcept = default;
Events::~Events() = default;

bool Events::refill() {
    const std::span<const Record> records = source_->next_records();
    next_ = records.data();
    end_ = next_ + records.size();
    return !records.empty();
}

}  // namespace traceevt
