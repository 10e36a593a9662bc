#include "stream/naming_fields.hpp"

#include <algorithm>

namespace traceevt {
namespace {

constexpr std::array<std::string_view, 3> kNamingEvents{"sched_switch", "sched_wakeup", "sched_wakeup_new"};

}  // namespace

bool NamingFields::names_tasks(const EventType& type) {
    return type.system() == "sched" && std::ranges::count(kNamingEvents, type.name()) != 0;
}

NamingFields::NamingFields(const Catalog& catalog, const std::function<bool(const EventType&)>& counts)
    : order_(catalog.abi().order) {
    for (std::size_t i = 0; i < kNamingEvents.size(); ++i) {
        const EventType* type = catalog.find("sched", kNamingEvents[i]);
        if (type == nullptr || (counts && !counts(*type))) continue;
        types_.push_back(type);
        ids_[i] = type->id();
        sketch_.add(type->id());
        for (const std::string prefix : {"", "prev_", "next_"}) {
            const Field* pid = type->find_field(prefix + "pid");
            const Field* name = type->find_field(prefix + "comm");
            if (pid != nullptr && pid->size == sizeof(std::int32_t) && name != nullptr)
                pairs_[i].push_back({pid->offset, name});
        }
    }
}

}  // namespace traceevt
