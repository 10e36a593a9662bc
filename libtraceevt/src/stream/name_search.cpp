#include "stream/name_search.hpp"

#include "stream/survey.hpp"

namespace traceevt {
namespace {

struct FoundNames {
    std::vector<FirstName> first;
    /// Wherever a name that was asked for stands.
    std::set<std::pair<std::int32_t, std::string>> asked_for;
};

Plan plan_for_names(const Plan& plan, std::size_t file, const NamingFields& fields) {
    return Plan{*plan.captures[file], {.types = fields.types(), .from = plan.from, .to = plan.to, .stop = plan.stop}};
}

FoundNames search_names(const Plan& search, const NamingFields& fields, const ChosenTasks* chosen, unsigned threads) {
    struct alignas(64) OfLane {
        std::unordered_map<std::int32_t, FirstName> first;
        std::set<std::pair<std::int32_t, std::string>> asked_for;
    };
    if (fields.types().empty() || search.lanes.empty()) return {};
    const Catalog& catalog = search.captures[0]->catalog;
    std::vector<OfLane> lanes(search.lanes.size());
    // Damage is left for the pass that delivers the records.
    for_each_block(search, {.threads = threads}, [&](const LoadedBlock& load, std::span<Record> records) {
        OfLane& own = lanes[load.lane];
        for (const Record& record : records) {
            if (record.has(Record::Loss)) continue;
            fields.for_each_name(record.type, record.payload(), [&](std::int32_t pid, std::string_view name) {
                if (chosen != nullptr && chosen->asks_for(name) && !chosen->has_found(name))
                    own.asked_for.emplace(pid, name);
                if (own.first.contains(pid) || catalog.task_name(pid)) return;
                own.first[pid] = {MergeOrder::of(record, search.lanes[record.lane]), pid, std::string{name}};
            });
        }
    });
    FoundNames found;
    for (OfLane& lane : lanes) {
        for (auto& entry : lane.first) found.first.push_back(std::move(entry.second));
        found.asked_for.merge(lane.asked_for);
    }
    std::ranges::sort(found.first, {}, &FirstName::place);
    return found;
}

}  // namespace

std::vector<FirstName> names_on_other_lanes(const Plan& plan, std::size_t file, const NamingFields& fields) {
    std::set<std::pair<const Instance*, std::optional<std::uint32_t>>> read;
    for (const Lane& lane : plan.lanes) read.emplace(lane.instance, lane.cpu);
    Plan search = plan_for_names(plan, file, fields);
    std::erase_if(search.lanes, [&](const Lane& lane) { return read.contains({lane.instance, lane.cpu}); });
    return search_names(search, fields, nullptr, plan.threads).first;
}

void learn_task_names(const Plan& plan, std::size_t file) {
    const NamingFields fields{plan.captures[file]->catalog};
    ChosenTasks& chosen = *plan.tasks[file];
    const FoundNames found = search_names(plan_for_names(plan, file, fields), fields, &chosen, plan.threads);
    for (const FirstName& first : found.first) chosen.learn(first.pid, first.name);
    for (const auto& [pid, name] : found.asked_for) chosen.add_former_name(pid, name);
}

}  // namespace traceevt
