#include "export/perfetto_tracks.hpp"

#include "export/export.hpp"
#include "spans/scheduler_events.hpp"

namespace traceevt::perfetto {

TrackSources::TrackSources(const Plan& plan) {
    const Capture& capture = *plan.captures[0];
    const auto add = [&](const EventType* type, std::function<const Instance*()> find) {
        if (type == nullptr || capture.is_live()) return;
        of_type_.resize(std::max<std::size_t>(of_type_.size(), type->id() + 1U));
        of_type_[type->id()] = &sources_.emplace_back(std::move(find));
    };
    const std::vector<const EventType*> of_scheduler = SchedulerTypes{capture.catalog}.list();
    const auto scheduler = std::make_shared<Lazy<std::optional<EventSources>>>(
        [&plan, of_scheduler] { return EventSources{plan, 0, of_scheduler}; });
    for (const EventType* type : of_scheduler) add(type, [scheduler, type] { return (**scheduler)->of(type); });

    constexpr std::array<std::array<std::string_view, 3>, 4> kSlices{
        {{"irq", "irq_handler_entry", "irq_handler_exit"},
         {"irq", "softirq_entry", "softirq_exit"},
         {"ftrace", "funcgraph_entry", "funcgraph_exit"},
         {"ftrace", "fgraph_retaddr_entry", "funcgraph_exit"}}};
    for (const auto& [system, entry_name, exit_name] : kSlices) {
        const EventType* exit = capture.catalog.find(system, exit_name);
        const auto find = [&plan, exit]() -> const Instance* {
            if (exit == nullptr || !plan.filters[0].rule(exit->id()).can_keep() || !has_records(plan, exit))
                return nullptr;
            return EventSources{plan, 0, {exit}}.of(exit);
        };
        add(capture.catalog.find(system, entry_name), find);
        add(exit, find);
    }
}

bool TrackSources::makes_tracks(std::uint16_t type, const Lane& lane) const {
    if (lane.cpu >= kPerfettoCpus) return false;
    return type >= of_type_.size() || of_type_[type] == nullptr || **of_type_[type] == lane.instance;
}

}  // namespace traceevt::perfetto
