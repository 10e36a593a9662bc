#include "filter/filter.hpp"

#include <fmt/core.h>

#include "base/strings.hpp"
#include "catalog/parts.hpp"
#include "filter/condition.hpp"
#include "filter/event_names.hpp"
#include "schema/common_fields.hpp"

namespace traceevt {
namespace {

/// How much of the text is one entry of a list of events: the most that names any, or else up to the first mark.
std::size_t size_of_event_name(std::string_view text, std::span<const Catalog* const> catalogs) {
    constexpr std::size_t kLongestName = 256;
    const auto names_events = [&](std::string_view name) {
        return std::ranges::any_of(catalogs, [&](const Catalog* catalog) {
            if (catalog->find({}, trimmed(name)) != nullptr) return true;
            // Only a name as it stands can hold what a list or a condition is made of.
            return trimmed(name).find_first_of(", =<>!&\"'") == std::string_view::npos &&
                   !types_named(*catalog, name).empty();
        });
    };
    const std::size_t shortest = std::min(text.find_first_of(":,"), text.size());
    for (std::size_t size = std::min(text.size(), kLongestName); size > shortest; --size) {
        const bool at_mark = size == text.size() || text[size] == ':' || text[size] == ',';
        if (at_mark && names_events(text.substr(0, size))) return size;
    }
    return shortest;
}

Filter::Test test_of(const Node* node) {
    if (node == nullptr || node->is_constant()) return {.possible = node != nullptr && node->value != 0};
    return {.possible = true, .node = node};
}

}  // namespace

FilterText split_filter(std::string_view text, std::span<const Catalog* const> catalogs) {
    FilterText parts;
    do {
        const std::size_t size = size_of_event_name(text, catalogs);
        if (const std::string_view name = trimmed(text.substr(0, size)); !name.empty()) parts.events.push_back(name);
        text.remove_prefix(size);
    } while (take_prefix(text, ","));
    if (parts.events.empty()) throw Error("it names no event; write '.*: condition' for all events");
    take_prefix(text, ":");
    parts.condition = trimmed(text);
    return parts;
}

bool is_in_catalog(const Catalog& catalog, const EventType* type) {
    return catalog.find(type->id()) == type || std::ranges::count(catalog.event_types(), type) != 0;
}

Filter::Filter(const Catalog& catalog) : catalog_(&catalog), builder_(std::make_shared<Builder>(catalog.abi())) {}

void Filter::add_tests(std::span<Filter> filters, std::string_view text, std::vector<Tests>& tests) {
    std::vector<const Catalog*> catalogs;
    for (const Filter& filter : filters) catalogs.push_back(filter.catalog_);
    const FilterText parts = split_filter(text, catalogs);
    Condition condition{std::string{parts.condition}};
    for (const std::string_view name : parts.events) {
        bool found = false;
        for (std::size_t i = 0; i < filters.size(); ++i) {
            Builder& builder = *filters[i].builder_;
            for (const EventType* type : types_named(*filters[i].catalog_, name)) {
                found = true;
                const Node* test = parts.condition.empty() ? builder.constant(1)
                                                           : condition.compile(*filters[i].catalog_, *type, builder);
                const Node*& earlier = tests[i][type->id()];
                earlier = earlier == nullptr ? test : builder.binary(Op::LogicalOr, earlier, test);
            }
        }
        if (!found) throw_no_such_event(*filters[0].catalog_, name);
    }
    condition.require_all_fields();
    for (Filter& filter : filters) filter.reads_task_name_ = filter.reads_task_name_ || condition.reads_task_name();
}

std::vector<Filter::Tests> Filter::tests_of(std::span<Filter> filters, std::span<const std::string> texts) {
    std::vector<Tests> tests;
    for (const Filter& filter : filters) tests.emplace_back(parts_of(*filter.catalog_).by_id.size());
    for (const std::string& text : texts) {
        try {
            add_tests(filters, text, tests);
        } catch (const std::runtime_error& error) {
            throw Error(fmt::format("filter '{}': {}", text.substr(0, 200), error.what()));
        }
    }
    return tests;
}

Filter Filter::of_types(const Catalog& catalog, std::span<const EventType* const> types) {
    Filter filter{catalog};
    filter.takes_stacks_along_ = false;
    filter.others_.keep = {};
    filter.rules_.assign(parts_of(catalog).by_id.size(), filter.others_);
    for (const EventType* type : types) {
        if (catalog.find(type->id()) == type) filter.rules_[type->id()] = {};
    }
    return filter;
}

void Filter::make_rules(const Selection& selection, const Tests& keep, const Tests& drop) {
    dropped_flags_ = static_cast<std::uint8_t>((selection.without_hard_interrupts ? common::kHardIrq : 0U) |
                                               (selection.without_soft_interrupts ? common::kSoftIrq : 0U));
    takes_stacks_along_ = selection.types.empty();
    others_.keep.possible = selection.filters.empty() && selection.types.empty();
    if (others_.keep.possible && selection.excluded.empty()) return;
    rules_.assign(keep.size(), others_);
    for (const EventType* type : selection.types.empty() ? catalog_->event_types() : std::span{selection.types}) {
        if (!is_in_catalog(*catalog_, type)) continue;
        Rule& rule = rules_[type->id()];
        rule.keep = selection.filters.empty() ? Test{.possible = true} : test_of(keep[type->id()]);
        rule.drop = test_of(drop[type->id()]);
    }
}

std::vector<Filter> Filter::compile(std::span<const Catalog* const> catalogs, const Selection& selection) {
    std::vector<Filter> filters;
    for (const Catalog* catalog : catalogs) filters.push_back(Filter{*catalog});
    const std::vector<Tests> keep = tests_of(filters, selection.filters);
    const std::vector<Tests> drop = tests_of(filters, selection.excluded);
    for (std::size_t i = 0; i < filters.size(); ++i) filters[i].make_rules(selection, keep[i], drop[i]);
    return filters;
}

}  // namespace traceevt
