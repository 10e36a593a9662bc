#include "columns/trace_columns.hpp"

#include "stream/environments.hpp"
#include "stream/job.hpp"

namespace traceevt {

TraceColumns::OfInstance::OfInstance(const Capture& capture, const Instance& instance)
    : environment(environment_of(capture, instance, Dialect::Kernel)) {}

TraceColumns::TraceColumns(const Trace& trace) : trace_(trace), captures_(captures_of(trace)) {}

Columns& TraceColumns::of(const EventType& type, std::size_t file, std::string_view instance) {
    if (file >= captures_.size()) throw Error("the event is of another trace");
    const Capture& capture = *captures_[file];
    const auto owner = std::ranges::find(capture.instances, instance, &Instance::name);
    if (owner == capture.instances.end()) throw Error("the event is of another trace");
    OfInstance& known = instances_.try_emplace(&*owner, capture, *owner).first->second;
    return known.types.try_emplace(&type, known.environment, type).first->second;
}

}  // namespace traceevt
