#include "stream/task_naming.hpp"

#include "stream/stream.hpp"

namespace traceevt {

TaskNaming::TaskNaming(const Plan& plan, const std::function<bool(std::size_t, const EventType&)>& counts)
    : plan_(&plan) {
    for (std::size_t index = 0; index < plan.captures.size(); ++index) {
        File& file = files_.emplace_back(plan.captures[index]->catalog,
                                         [&](const EventType& type) { return !counts || counts(index, type); });
        for (const EventType* type : file.all_fields.types()) {
            if (plan.needs.gaps || (plan.needs.of_type && plan.needs.of_type(type) != Need::None))
                file.wanted_hidden.push_back(type->id());
        }
        file.has_other_lanes =
            plan.leaves_lanes_out && !file.fields.types().empty() && !plan.captures[index]->is_live();
        file.elsewhere.reset([&plan, index, &file] { return names_on_other_lanes(plan, index, file.fields); });
    }
}

bool TaskNaming::File::names_new_task(const Record& record) const {
    return std::ranges::any_of(fields.pairs_of(record.type), [&](const NamingFields::Pair& pair) {
        return !book.knows(static_cast<std::int32_t>(pair.pid->number(record.payload()).value_or(0)));
    });
}

bool TaskNaming::File::is_only_for_names(const Record& record) const {
    return record.has(Record::Hidden) && !record.has(Record::Loss) && all_fields.has(record.type) &&
           std::ranges::count(wanted_hidden, record.type) == 0;
}

void TaskNaming::prepare(LoadedBlock& load) {
    File& file = files_[plan_->lanes[load.lane].file];
    bool lacks_name = false;
    bool has_spare = false;
    for (Record& record : load.records()) {
        if (record.has(Record::Loss)) continue;
        if (file.fields.has(record.type) && file.names_new_task(record)) record.set(Record::Pending);
        has_spare = has_spare || record.has(Record::Hidden);
        if (!file.has_other_lanes || lacks_name) continue;
        const Lane& lane = plan_->lanes[record.lane];
        const bool brings_name = lane.has_samples() && !sample_of(record, lane)->task_name().empty();
        lacks_name = !brings_name && (record.has(Record::Pending) || !file.book.knows(pid_of(record, lane)));
    }
    if (lacks_name) *file.elsewhere;
    if (!has_spare) return;
    load.count -= std::ranges::remove_if(load.records(), [&](const Record& record) {
                      return !record.has(Record::Pending) && file.is_only_for_names(record);
                  }).size();
}

void TaskNaming::learn(RecordBatch& batch) {
    const bool catches_up = std::ranges::any_of(files_, &File::has_more_elsewhere);
    const auto is_pending = [](const Record& record) { return record.has(Record::Pending); };
    std::size_t kept = 0;
    for (std::size_t i = 0; i < batch.records.size(); ++i) {
        const Record& record = batch.records[i];
        if (catches_up || is_pending(record)) [[unlikely]] {
            const Lane& lane = plan_->lanes[record.lane];
            File& file = files_[lane.file];
            for (; file.has_more_elsewhere(); ++file.taken_from_elsewhere) {
                const FirstName& first = (*file.elsewhere)[file.taken_from_elsewhere];
                if (MergeOrder::of(record, lane) < first.place) break;
                file.book.learn(first.pid, first.name, batch.first + kept);
            }
            const bool stays = !file.is_only_for_names(record);
            if (is_pending(record)) {
                // As in trace-cmd, a name holds from the record after the one that gave it.
                file.fields.for_each_name(record.type, record.payload(), [&](std::int32_t pid, std::string_view name) {
                    file.book.learn(pid, name, batch.first + kept + (stays ? 1 : 0));
                });
            }
            if (!stays) continue;
        }
        if (kept != i) {
            batch.records[kept] = record;
            if (!batch.origins.empty()) batch.origins[kept] = batch.origins[i];
        }
        ++kept;
    }
    batch.records = batch.records.first(kept);
}

}  // namespace traceevt
