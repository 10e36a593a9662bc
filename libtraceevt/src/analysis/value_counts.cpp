#include "analysis/value_counts.hpp"

#include <fmt/format.h>

#include "base/mixed_key.hpp"
#include "spans/span_text.hpp"

namespace traceevt {

std::vector<const EventType*> types_with_field(const Plan& plan, const std::string& field) {
    std::vector<const EventType*> types;
    for (const EventType* type : plan.captures[0]->catalog.event_types()) {
        if (plan.filters[0].rule(type->id()).can_keep() && has_column(*type, field)) types.push_back(type);
    }
    return types;
}

void refuse_field(const Plan& plan, const std::string& field) {
    std::vector<std::string_view> names;
    for (const EventType* type : plan.captures[0]->catalog.event_types()) {
        if (!plan.filters[0].rule(type->id()).can_keep()) continue;
        for (const Field& other : type->fields()) names.emplace_back(other.name);
    }
    throw Error(fmt::format("no selected event has a field '{}'{}", field, suggestion(field, names)));
}

ValueCounts::ValueCounts(const Plan& plan, Environments& environments, const TaskBook& book,
                         const std::vector<std::string>& names)
    : plan_(&plan), book_(&book) {
    for (const std::string& name : names) {
        const Source source = source_named(name);
        parts_.push_back({source, {plan, environments, name}});
        has_fields_ = has_fields_ || source == Source::Field;
        needs_names_ = needs_names_ || source == Source::Task || source == Source::Comm;
    }
}

/// A field that was recorded comes before a word of the same spelling, which capitals then still reach.
ValueCounts::Source ValueCounts::source_named(const std::string& name) const {
    static constexpr std::array<std::string_view, 5> kWords{"event", "cpu", "task", "pid", "comm"};
    const std::vector<const EventType*> types = types_with_field(*plan_, name);
    const auto* word = std::ranges::find(kWords, lower_case(name));
    if (word != kWords.end() && !has_records(*plan_, types)) return static_cast<Source>(word - kWords.begin());
    if (types.empty()) refuse_field(*plan_, name);
    return Source::Field;
}

void ValueCounts::see(const Record& record, std::uint64_t number, Tally tally) {
    const Lane& lane = plan_->lanes[record.lane];
    const std::string_view task_name = needs_names_ ? book_->name(record, lane, number).value_or("") : "";
    std::uint64_t key = needs_names_ ? mixed_key(0, task_name) : 0;
    bool counts = !has_fields_;
    for (Part& part : parts_) {
        if (part.source == Source::Event) key = mixed_key(key, record.type);
        if (part.source == Source::Cpu) key = mixed_key(key, record.lane);
        if (part.source == Source::Task || part.source == Source::Pid)
            key = mixed_key(key, static_cast<std::uint32_t>(pid_of(record, lane)));
        if (part.source != Source::Field) continue;
        const FieldText* field = part.field.of(lane.boot, record.type);
        key = mixed_key(key, reinterpret_cast<std::uintptr_t>(field));
        if (field == nullptr) continue;
        key = mixed_key(key, field->key_of(record.payload()));
        counts = true;
    }
    if (!counts) return;
    const auto spell = [&] {
        std::vector<std::string> texts;
        for (Part& part : parts_) texts.push_back(text_of(part, record, task_name));
        return texts;
    };
    rows_.of(key, spell).add(tally);
}

std::string ValueCounts::text_of(Part& part, const Record& record, std::string_view task_name) {
    const Lane& lane = plan_->lanes[record.lane];
    const EventType* type = lane.capture->catalog.find(record.type);
    switch (part.source) {
        case Source::Event: return type == nullptr ? fmt::format("?({})", record.type) : type->name();
        case Source::Cpu: return cpu_text(lane.cpu);
        case Source::Task: return task_text(pid_of(record, lane), task_name);
        case Source::Pid: return std::to_string(pid_of(record, lane));
        case Source::Comm: return std::string{task_name.empty() ? kUnnamedTask : task_name};
        case Source::Field: break;
    }
    FieldText* field = part.field.of(lane.boot, record.type);
    return field == nullptr ? "?" : field->text_of(record.payload());
}

std::vector<Stats::Row> ValueCounts::rows() const {
    std::vector<Stats::Row> rows;
    for (const auto& [key, tally] : rows_.sums())
        rows.push_back({.name = fmt::format("{}", fmt::join(key, " ")), .tally = tally, .key = key});
    return rows;
}

}  // namespace traceevt
