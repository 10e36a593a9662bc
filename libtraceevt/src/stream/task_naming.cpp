#include "stream/task_naming.hpp"

#include "stream/stream.hpp"

namespace traceevt {

TaskNaming::TaskNaming(const Plan& plan, const std::function<bool(std::size_t, const EventType&)>& counts)
    : plan_(&plan) {
    const bool hides_any = plan.needs.gaps || plan.has_window() || !std::ranges::all_of(plan.lanes, &Lane::is_chosen);
    for (std::size_t index = 0; index < plan.captures.size(); ++index) {
        File& file = files_.emplace_back(plan.captures[index]->catalog,
                                         [&](const EventType& type) { return !counts || counts(index, type); });
        for (const EventType* type : file.all_fields.types()) {
            if (plan.needs.gaps || (plan.needs.of_type && plan.needs.of_type(type) != Need::None))
                file.wanted_hidden.push_back(type->id());
        }
        file.can_hide = hides_any || !plan.keeps_all(index);
        file.has_other_lanes =
            plan.leaves_lanes_out && !file.fields.types().empty() && !plan.captures[index]->is_live();
        file.elsewhere.reset([&plan, index, &file] { return names_on_other_lanes(plan, index, file.fields); });
    }
}

bool TaskNaming::File::names_new_task(const Record& record) const {
    // An event names one task or two. Asking about one twice is faster than a loop of either length.
    const std::vector<NamingFields::Pair>& pairs = fields.pairs_of(record.type);
    const auto is_new = [&](const NamingFields::Pair& pair) {
        return !book.knows(fields.pid_in(record.payload(), pair).value_or(0));
    };
    return !pairs.empty() && (pairs.size() > 2 || is_new(pairs.front()) || is_new(pairs.back()));
}

bool TaskNaming::File::is_only_for_names(const Record& record) const {
    return record.has(Record::Hidden) && !record.has(Record::Loss) && all_fields.has(record.type) &&
           std::ranges::count(wanted_hidden, record.type) == 0;
}

bool TaskNaming::lacks_name(const File& file, const Record& record) const {
    if (record.has(Record::Loss)) return false;
    const Lane& lane = plan_->lanes[record.lane];
    const SamplePart* sample = sample_of(record, lane);
    if (sample != nullptr && !sample->task_name().empty()) return false;
    return record.has(Record::Pending) || !file.book.knows(pid_of(record, lane));
}

[[gnu::flatten]] void TaskNaming::mark_new_names(const File& file, std::span<Record> records) {
    // Types come in no order that a processor can foresee, so the few that matter are gathered without a branch.
    constexpr std::size_t kAtOnce = 256;
    std::array<Record*, kAtOnce> naming;  // NOLINT(*-member-init): filled before it is read.
    const TypeSketch wanted = file.fields.sketch();
    while (!records.empty()) {
        const std::span<Record> part = records.first(std::min(kAtOnce, records.size()));
        records = records.subspan(part.size());
        std::size_t count = 0;
        for (Record& record : part) {
            naming[count] = &record;
            count += wanted.may_have(record.type) ? 1U : 0U;
        }
        for (Record* record : std::span{naming}.first(count)) {
            // It is cheaper to ask about the few records of another type, than to tell them apart first.
            if (!file.names_new_task(*record) || record->has(Record::Loss) || !file.fields.has(record->type)) continue;
            record->set(Record::Pending);
            ++unlearnt_;
        }
    }
}

void TaskNaming::prepare(LoadedBlock& load) {
    File& file = files_[plan_->lanes[load.lane].file];
    if (load.types.may_have_any(file.fields.sketch())) mark_new_names(file, load.records());
    const auto is_unnamed = [&](const Record& record) { return lacks_name(file, record); };
    if (file.has_other_lanes && std::ranges::any_of(load.records(), is_unnamed)) *file.elsewhere;
    if (!file.can_hide || !load.types.may_have_any(file.all_fields.sketch())) return;
    load.count -= std::ranges::remove_if(load.records(), [&](const Record& record) {
                      return !record.has(Record::Pending) && file.is_only_for_names(record);
                  }).size();
}

void TaskNaming::learn(RecordBatch& batch) {
    const bool catches_up = std::ranges::any_of(files_, &File::has_more_elsewhere);
    // Consumers mark records of other types as Pending too.
    const auto is_pending = [&](const Record& record) {
        return record.has(Record::Pending) && files_[plan_->lanes[record.lane].file].fields.has(record.type);
    };
    if (!catches_up && unlearnt_ == 0) return;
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
                --unlearnt_;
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
