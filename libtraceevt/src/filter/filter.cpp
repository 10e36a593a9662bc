#include "filter/filter.hpp"

#include <fmt/core.h>

#include "base/strings.hpp"
#include "catalog/parts.hpp"
#include "filter/condition.hpp"
#include "filter/event_names.hpp"

namespace traceevt {
namespace {

/// Removes the list of events. A colon also joins a system and its event, as `trace-cmd record -e` has it.
std::vector<std::string_view> take_event_names(std::string_view& text, const Catalog& catalog) {
    std::size_t end = text.find(':');
    while (end != std::string_view::npos) {
        const std::size_t start = text.rfind(',', end) + 1;
        const std::string_view name = trimmed(text.substr(start, text.find_first_of(":,", end + 1) - start));
        const bool plain =
            std::ranges::all_of(name, [](char c) { return is_word_char(c) || c == ':' || c == '*' || c == '-'; });
        if (!plain || std::ranges::count(name, ':') != 1 || types_named(catalog, name).empty()) break;
        end = text.find(':', end + 1);
    }
    std::vector<std::string_view> names = split(text.substr(0, end), ',');
    text = end == std::string_view::npos ? "" : trimmed(text.substr(end + 1));
    if (names.empty()) throw Error("it names no event; write '.*: condition' for all events");
    return names;
}

}  // namespace

Filter::Filter(const Catalog& catalog) : catalog_(&catalog), builder_(std::make_shared<Builder>(catalog.abi())) {}

void Filter::add_tests(std::span<Filter> filters, std::string_view text, std::vector<Tests>& tests) {
    const std::vector<std::string_view> names = take_event_names(text, *filters[0].catalog_);
    Condition condition{std::string{text}};
    for (const std::string_view name : names) {
        bool found = false;
        for (std::size_t i = 0; i < filters.size(); ++i) {
            Builder& builder = *filters[i].builder_;
            for (const EventType* type : types_named(*filters[i].catalog_, name)) {
                found = true;
                const Node* test =
                    text.empty() ? builder.constant(1) : condition.compile(*filters[i].catalog_, *type, builder);
                const Node*& earlier = tests[i][type->id()];
                earlier = earlier == nullptr ? test : builder.binary(Op::LogicalOr, earlier, test);
            }
        }
        if (!found) throw_no_such_event(*filters[0].catalog_, name);
    }
    condition.require_all_fields();
}

std::vector<Filter::Tests> Filter::tests_of(std::span<Filter> filters, std::span<const std::string> texts) {
    std::vector<Tests> tests;
    for (const Filter& filter : filters) tests.emplace_back(filter.catalog_->parts().by_id.size());
    for (const std::string& text : texts) {
        try {
            add_tests(filters, text, tests);
        } catch (const std::runtime_error& error) {
            throw Error(fmt::format("filter '{}': {}", text.substr(0, 200), error.what()));
        }
    }
    return tests;
}

const Node* Filter::task_test(const EventType& type, const std::shared_ptr<const FilterRequest>& tasks) {
    std::vector<const Field*> fields;
    for (const std::string_view name : {"common_pid", "pid", "next_pid"}) {
        if (const Field* field = type.find_field(name); field != nullptr && field->is_number()) fields.push_back(field);
    }
    return builder_->call(kInt, {}, [fields, tasks](const Context& context) {
        const auto wanted = [&](const Field* field) {
            const std::optional<std::uint64_t> pid = field->number(context.payload);
            return pid && std::ranges::binary_search(tasks->pids, static_cast<std::int32_t>(*pid));
        };
        const bool named = !context.task.empty() && std::ranges::count(tasks->task_names, context.task) > 0;
        return Value{named || std::ranges::any_of(fields, wanted) ? 1U : 0U};
    });
}

void Filter::make_rules(const FilterRequest& request, const Tests& keep, const Tests& drop) {
    dropped_flags_ = request.dropped_flags;
    const bool by_task = !request.pids.empty() || !request.task_names.empty();
    others_.keep = request.keep.empty() && request.types.empty() && !by_task;
    if (others_.keep && request.drop.empty()) return;

    auto tasks = std::make_shared<FilterRequest>(FilterRequest{.pids = request.pids, .task_names = request.task_names});
    for (const std::string& name : request.task_names) {
        std::ranges::copy(catalog_->parts().tasks->pids_named(name), std::back_inserter(tasks->pids));
    }
    std::ranges::sort(tasks->pids);
    rules_.assign(keep.size(), others_);
    const Node* always = builder_->constant(1);
    for (const EventType* type : request.types.empty() ? catalog_->event_types() : std::span{request.types}) {
        if (catalog_->find(type->id()) == nullptr) continue;
        const Node* test = request.keep.empty() ? always : keep[type->id()];
        if (test == nullptr) continue;
        const auto also = [&](const Node* more) {
            test = test == always ? more : builder_->binary(Op::LogicalAnd, test, more);
        };
        if (const Node* dropped = drop[type->id()]) {
            also(builder_->call(kInt, {dropped},
                                [dropped](Context& context) { return Value{passes(*dropped, context) ? 0U : 1U}; }));
        }
        if (by_task) also(task_test(*type, tasks));
        rules_[type->id()] = test->is_constant() ? Rule{.keep = test->value != 0} : Rule{.test = test};
    }
    const EventType* stack = catalog_->find("ftrace", "kernel_stack");
    if (stack != nullptr && !request.keep.empty() && request.types.empty() && keep[stack->id()] == nullptr &&
        drop[stack->id()] == nullptr) {
        following_stack_ = stack;
    }
}

std::vector<Filter> Filter::compile(std::span<const Catalog* const> catalogs, const FilterRequest& request) {
    std::vector<Filter> filters;
    for (const Catalog* catalog : catalogs) filters.push_back(Filter{*catalog});
    const std::vector<Tests> keep = tests_of(filters, request.keep);
    const std::vector<Tests> drop = tests_of(filters, request.drop);
    try {
        for (std::size_t i = 0; i < filters.size(); ++i) filters[i].make_rules(request, keep[i], drop[i]);
    } catch (const SyntaxError& error) {
        throw Error(std::string{"the filters together: "} + error.what());
    }
    return filters;
}

}  // namespace traceevt
