#include "output/learnt_names.hpp"

#include <fmt/core.h>

#include <unordered_set>

#include "base/strings.hpp"

namespace traceevt {

std::string names_from_dropped_events(const Plan& selected, unsigned threads) {
    const Catalog& catalog = selected.captures[0]->catalog;
    const NamingFields fields{catalog};
    if (fields.types().empty() || (selected.keeps_all() && !selected.leaves_lanes_out)) return {};
    const Plan plan = selected.with({.task_names = true});
    TaskNaming names{plan};
    std::unordered_set<std::int32_t> settled;
    std::string lines;
    // `told` is the name that a kept record gives, which the new file will then learn by itself.
    const auto settle = [&](std::int32_t pid, std::uint64_t number, std::optional<std::string_view> told) {
        if (settled.contains(pid)) return;
        const std::optional<std::string_view> name = names.book().name(pid, number);
        if (!name) return;
        settled.insert(pid);
        if (name != told && !catalog.task_name(pid) && !name->empty() && !name->contains('\n'))
            lines += fmt::format("{} {}\n", pid, *name);
    };
    const auto see = [&](const RecordBatch& batch, const Merger& /*merger*/) {
        for (std::size_t i = 0; i < batch.records.size(); ++i) {
            const Record& record = batch.records[i];
            if (record.has(Record::Loss)) continue;
            settle(pid_of(record, plan.lanes[record.lane]), batch.first + i, std::nullopt);
            fields.for_each_name(record.type, record.payload(), [&](std::int32_t pid, std::string_view name) {
                settle(pid, batch.first + i + 1, name);
            });
        }
    };
    // Damage is left for the pass that copies the records.
    run_pipeline(plan, {.names = &names, .annotate = see}, {.threads = threads});
    return lines;
}

}  // namespace traceevt
