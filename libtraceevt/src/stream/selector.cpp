#include "stream/selector.hpp"

#include <fmt/core.h>

namespace traceevt {

Selector::Selector(const Capture& capture, const Filter& filter)
    : capture_(&capture),
      filter_(&filter),
      dropped_flags_(filter.dropped_flags()),
      context_{.order = capture.catalog.abi().order} {}

void Selector::learn(std::uint16_t id) {
    if (id >= rules_.size()) rules_.resize(id + 1U);
    const EventType* type = capture_->catalog.find(id);
    if (type != nullptr) capture_->check_format(*type);
    rules_[id] = {filter_->rule(id),
                  std::max<std::uint32_t>(common::kSize, type == nullptr ? 0 : type->minimum_size())};
}

std::string Selector::describe_short(Bytes payload) const {
    const EventType* type = payload.size() < common::kSize ? nullptr : capture_->catalog.type_of(payload);
    if (type == nullptr)
        return fmt::format("a record of {} bytes is too short to be an event, and is skipped", payload.size());
    return fmt::format("a record of {} has {} bytes, and its format needs {}", type->name(), payload.size(),
                       type->minimum_size());
}

}  // namespace traceevt
