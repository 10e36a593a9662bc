#include "spans/event_sources.hpp"

#include "stream/survey.hpp"

namespace traceevt {
namespace {

/// By group and id, over all time.
std::map<std::pair<std::uint32_t, std::uint16_t>, std::uint64_t> count_records(
    const Plan& plan, std::size_t file, const std::vector<const EventType*>& types) {
    Plan whole = plan.only(types);
    whole.from = 0;
    whole.to = UINT64_MAX;
    std::erase_if(whole.lanes, [&](const Lane& lane) { return lane.file != file; });
    std::vector<std::map<std::uint16_t, std::uint64_t>> lanes(whole.lanes.size());
    for_each_block(whole, {.threads = plan.threads}, [&](const LoadedBlock& load, std::span<Record> records) {
        for (const Record& record : records) lanes[load.lane][record.type] += record.has(Record::Loss) ? 0U : 1U;
    });
    std::map<std::pair<std::uint32_t, std::uint16_t>, std::uint64_t> counts;
    for (std::size_t i = 0; i < lanes.size(); ++i) {
        for (const auto& [id, count] : lanes[i]) counts[{whole.lanes[i].group, id}] += count;
    }
    return counts;
}

}  // namespace

EventSources::EventSources(const Plan& plan, std::size_t file, const std::vector<const EventType*>& types) {
    std::vector<const EventType*> present = types;
    std::erase(present, nullptr);
    // Each group that has data, with its boot.
    std::map<std::uint32_t, std::uint32_t> groups;
    for (const Lane& lane : plan.only({}).lanes) {
        if (lane.file == file) groups.emplace(lane.group, lane.boot);
    }
    if (groups.empty()) return;
    auto counts = groups.size() > 1 ? count_records(plan, file, present) : decltype(count_records(plan, 0, {})){};
    // A file also has formats that it does not use, and such a type cannot lead.
    std::ranges::stable_partition(present, [&](const EventType* type) {
        return std::ranges::any_of(groups, [&](const auto& group) { return counts[{group.first, type->id()}] != 0; });
    });
    std::optional<std::uint32_t> leader;
    for (const EventType* type : present) {
        std::uint32_t best = leader.value_or(groups.begin()->first);
        const bool leader_has_it = leader && counts[{*leader, type->id()}] != 0;
        for (const auto& [group, boot] : groups) {
            const bool fits = !leader || (!leader_has_it && boot == groups[*leader]);
            if (fits && counts[{group, type->id()}] > counts[{best, type->id()}]) best = group;
        }
        if (!leader) leader = best;
        sources_[type] = plan.groups[best].instance;
        for (const auto& [group, boot] : groups) {
            if (group != best && counts[{group, type->id()}] != 0) passed_over_.insert(plan.groups[group].instance);
        }
    }
}

const Instance* EventSources::of(const EventType* type) const {
    const auto found = sources_.find(type);
    return found == sources_.end() ? nullptr : found->second;
}

std::set<const Instance*> EventSources::instances() const {
    std::set<const Instance*> all;
    for (const auto& entry : sources_) all.insert(entry.second);
    return all;
}

}  // namespace traceevt
