// A pass of its own for task names, where they are needed before, or apart from, the records that are selected.
#pragma once

#include "stream/naming_fields.hpp"
#include "stream/plan.hpp"

namespace traceevt {

/// Where a record stands among those of its capture.
struct MergeOrder {
    std::uint64_t time = 0;
    const Instance* instance = nullptr;
    std::optional<std::uint32_t> cpu;

    static MergeOrder of(const Record& record, const Lane& lane) { return {record.time, lane.instance, lane.cpu}; }
    auto operator<=>(const MergeOrder&) const = default;
};

struct FirstName {
    MergeOrder place;
    std::int32_t pid = 0;
    std::string name;
};

/// In the window of `plan`, on the CPUs and instances of a capture that the plan does not read: the first name that
/// scheduler events give to each pid that has no saved one. They are in the order of their records.
std::vector<FirstName> names_on_other_lanes(const Plan& plan, std::size_t file, const NamingFields& fields);

/// Tells the plan's ChosenTasks for that capture all the names that scheduler events give in its window.
void learn_task_names(const Plan& plan, std::size_t file);

}  // namespace traceevt
