#pragma once

#include "stream/plan.hpp"

namespace traceevt {

/// Several instances can record one event. A model that took them all would see each thing happen twice.
class EventSources {
public:
    /// For each of one capture's `types` it picks one of the plan's instances: that which has the most of the first
    /// type, or else the most of its own and the same clock and boot. Null types are passed over.
    EventSources(const Plan& plan, std::size_t file, const std::vector<const EventType*>& types);

    /// Null for a type that it was not given.
    [[nodiscard]] const Instance* of(const EventType* type) const;
    [[nodiscard]] std::set<const Instance*> instances() const;
    /// Those that have records of a type for which another was picked.
    [[nodiscard]] const std::set<const Instance*>& passed_over() const { return passed_over_; }

private:
    std::map<const EventType*, const Instance*> sources_;
    std::set<const Instance*> passed_over_;
};

}  // namespace traceevt
