#include "spans/pair_end.hpp"

#include <fmt/core.h>

#include "base/mixed_key.hpp"
#include "base/strings.hpp"
#include "filter/event_names.hpp"
#include "stream/survey.hpp"
#include "values/field_text.hpp"

namespace traceevt {
namespace {

FilterText end_text(const Plan& plan, std::string_view text) {
    const Catalog* catalog = &plan.captures[0]->catalog;
    FilterText parts = split_filter(text, {&catalog, 1});
    if (parts.events.size() != 1) throw Error(fmt::format("'{}' is a list, and an end of a pair is one event", text));
    return parts;
}

}  // namespace

PairEnd recorded_end(const Plan& plan, const std::vector<std::string>& texts, const std::vector<std::string>& keys,
                     std::size_t side) {
    const std::array names{end_text(plan, texts[0]).events[0], end_text(plan, texts[1]).events[0]};
    try {
        if (!has_records(plan, &one_type_named(plan.captures[0]->catalog, names[side])))
            throw Error(plan.captures[0]->name, std::nullopt, fmt::format("this trace has no {} events", names[side]));
    } catch (const Error& error) {
        throw Error(
            fmt::format("{}\nRecord both with\n  trace-cmd record -e {} -e {}", error.what(), names[0], names[1]));
    }
    std::vector<std::string> own;
    for (const std::string& list : keys.empty() ? std::vector<std::string>{"common_pid"} : keys) {
        for (std::string_view key : split(list, ',')) {
            const std::string_view first = trimmed(take_until(key, '='));
            own.emplace_back(side == 0 || key.empty() ? first : trimmed(key));
        }
    }
    return {plan, texts[side], own};
}

PairEnd::PairEnd(const Plan& selection, const std::string& text, const std::vector<std::string>& keys) {
    const Capture& capture = *selection.captures[0];
    const FilterText parts = end_text(selection, text);
    type_ = &one_type_named(capture.catalog, parts.events[0]);
    if (!parts.condition.empty()) {
        condition_ = std::make_unique<Plan>(capture, Selection{.filters = {text},
                                                               .from = selection.from,
                                                               .to = selection.to,
                                                               .threads = selection.threads,
                                                               .stop = selection.stop});
        selector_.emplace(*condition_, 0);
    }
    for (const std::string& name : keys) {
        KeyPart& part = parts_.emplace_back();
        if (type_->find_field(name) == nullptr && (name == "CPU" || name == "cpu" || name == "common_cpu")) continue;
        part.field = &type_->field(name);
        part.is_running_task = name == "common_pid";
        if (name.ends_with("pid")) part.task_name = type_->find_field(name.substr(0, name.size() - 3) + "comm");
    }
}

std::optional<std::uint64_t> PairEnd::key_of(const Record& record, const Lane& lane) {
    if (selector_ && !selector_->is_matched(selector_->rule_for(record.type), candidate_of(record, lane)))
        return std::nullopt;
    std::uint64_t key = 0;
    for (const KeyPart& part : parts_) {
        const std::optional<std::uint64_t> value =
            part.field == nullptr ? lane.cpu.value_or(0) : key_of_field(*part.field, record.payload());
        if (!value) return std::nullopt;
        key = mixed_key(key, *value);
    }
    return key;
}

bool PairEnd::names_task(std::size_t part) const {
    const Field* field = part < parts_.size() ? parts_[part].field : nullptr;
    return field != nullptr && field->is_number() &&
           (field->name == "pid" || field->name == "tid" || field->name.ends_with("_pid") ||
            field->name.ends_with("_tid"));
}

std::pair<std::int32_t, Comm> PairEnd::task_in(std::size_t part, const Record& record, const Lane& lane) const {
    const KeyPart& own = parts_[part];
    const Candidate running = candidate_of(record, lane);
    if (own.is_running_task) return {running.pid, Comm{running.task}};
    const std::optional<std::uint64_t> pid = own.field == nullptr ? std::nullopt : own.field->number(record.payload());
    return {static_cast<std::int32_t>(pid.value_or(0)),
            own.task_name == nullptr ? Comm{} : Comm{own.task_name->text(record.payload()).value_or("")}};
}

}  // namespace traceevt
