#include "stream/selector.hpp"

#include <fmt/core.h>

namespace traceevt {

Selector::Selector(const Plan& plan, std::size_t file)
    : plan_(&plan),
      capture_(plan.captures[file]),
      filter_(&plan.filters[file]),
      tasks_(plan.tasks[file].get()),
      context_{.order = capture_->catalog.abi().order} {
    if (capture_->is_live() && (tasks_->has_names() || filter_->reads_task_name()))
        live_names_.emplace(capture_->catalog);
}

void Selector::add_rule(std::uint16_t id) {
    if (id >= rules_.size()) rules_.resize(id + 1U);
    rules_[id] = std::make_unique<TypeRule>(filter_->rule(id), std::uint32_t{common::kSize});
    TypeRule& added = *rules_[id];
    const EventType* type = capture_->catalog.find(id);
    if (plan_->needs.of_type) added.need = plan_->needs.of_type(type);
    if (type != nullptr) {
        capture_->check_format(*type);
        added.minimum_size = std::max(added.minimum_size, type->minimum_size());
        added.is_stack = is_stack(*type) && filter_->takes_stacks_along();
        if (plan_->needs.task_names && NamingFields::names_tasks(*type)) added.need = Need::Always;
        const auto number_field = [&](std::string_view name) {
            const Field* field = type->find_field(name);
            return field != nullptr && field->is_number() ? field : nullptr;
        };
        added.other_tasks = {number_field("pid"), number_field("next_pid")};
    }
    minimum_sizes_.resize(rules_.size(), UINT32_MAX);
    minimum_sizes_[id] = added.minimum_size;
    const bool has_tests = added.rule.keep.node != nullptr || added.rule.drop.node != nullptr;
    added.uniform_verdict = added.rule.can_keep() ? Verdict::Kept : Verdict::Filtered;
    added.is_uniform =
        !added.is_stack && !has_tests && filter_->dropped_flags() == 0 && tasks_->is_everyone() && !live_names_;
}

bool Selector::passes(const Filter::Test& test, const Candidate& record) {
    if (test.node == nullptr) return test.possible;
    context_.payload = record.payload;
    context_.cpu = record.lane->cpu;
    context_.boot = record.lane->instance->earlier_boot();
    context_.task = record.task;
    if (record.task.empty() && filter_->reads_task_name()) context_.task = tasks_->learnt_name(record.pid);
    return test.passes(context_);
}

bool Selector::is_of_chosen_task(const TypeRule& type, const Candidate& record) const {
    if (tasks_->is_everyone() || tasks_->has(record.pid, record.task)) return true;
    return std::ranges::any_of(type.other_tasks, [&](const Field* field) {
        const std::optional<std::uint64_t> pid = field == nullptr ? std::nullopt : field->number(record.payload);
        return pid && tasks_->has(static_cast<std::int32_t>(*pid));
    });
}

Verdict Selector::judge(const TypeRule& type, const Candidate& record) {
    if (live_names_) {
        live_names_->for_each_name(common::type(record.payload.data(), context_.order), record.payload,
                                   [&](std::int32_t pid, std::string_view name) { tasks_->learn(pid, name); });
    }
    if (!is_of_chosen_task(type, record)) return Verdict::OfOtherTask;
    return is_matched(type, record) && !is_dropped(type, record) ? Verdict::Kept : Verdict::Filtered;
}

std::string Selector::describe_short(Bytes payload) const {
    const EventType* type = payload.size() < common::kSize ? nullptr : capture_->catalog.type_of(payload);
    if (type == nullptr)
        return fmt::format("a record of {} bytes is too short to be an event, and is skipped", payload.size());
    return fmt::format("a record of {} has {} bytes, and its format needs {}", type->name(), payload.size(),
                       type->minimum_size());
}

}  // namespace traceevt
