#include "report/setup.hpp"

#include <fmt/core.h>

#include "base/strings.hpp"
#include "filter/event_names.hpp"
#include "input/boot.hpp"

namespace traceevt {
namespace {

std::string label_of(const Plan& plan, const Plan::Group& group) {
    if (!group.instance->name.empty()) return plan.groups.size() > 1 ? group.instance->name : "";
    return plan.captures.size() > 1 ? std::filesystem::path{group.capture->name}.filename().string() : "";
}

/// The file does not name the tracer, but its records do. A few blocks of a few CPUs are enough.
std::string tracer_of(const Capture& capture, const Instance& instance) {
    constexpr std::size_t kLanes = 16;
    if (capture.perf || capture.is_live()) return "nop";
    const Plan plan{capture, {.instance = instance.name}};
    Loader loader{plan};
    std::set<std::uint16_t> seen;
    for (std::size_t lane = 0; lane < std::min(kLanes, plan.lanes.size()); ++lane) {
        make_page_feed(plan, lane)->for_each(loader, [&](const Load& /*load*/, std::span<Record> records) {
            for (const Record& record : records) seen.insert(record.type);
            return false;
        });
    }
    const std::array<std::pair<std::string_view, std::string_view>, 6> tracers{{{"funcgraph_exit", "function_graph"},
                                                                                {"function", "function"},
                                                                                {"timerlat", "timerlat"},
                                                                                {"osnoise", "osnoise"},
                                                                                {"hwlat", "hwlat"},
                                                                                {"blktrace", "blk"}}};
    for (const auto& [event, tracer] : tracers) {
        const EventType* type = capture.catalog.find("ftrace", event);
        if (type != nullptr && seen.contains(type->id())) return std::string{tracer};
    }
    return "nop";
}

void set_styles(ReportSetup::File& file, const std::vector<std::string>& expressions, Style style) {
    for (const std::string& expression : expressions) {
        const auto matches = type_searcher(expression);
        for (const EventType* type : file.capture->catalog.event_types()) {
            if (matches(*type)) file.styles[type->id()] = style;
        }
    }
}

}  // namespace

ReportSetup::File::File(const Capture& input, const ReportOptions& options)
    : capture(&input),
      tasks(input.catalog),
      graph(input.catalog),
      flags(input.catalog, options.kernel_layout),
      usual_style(options.raw_fields        ? Style::Fields
                  : options.kernel_layout   ? Style::Kernel
                  : options.without_plugins ? Style::Format
                                            : Style::TraceCmd) {
    if (usual_style == Style::TraceCmd) set_styles(*this, options.events_without_plugins, Style::Format);
    set_styles(*this, options.raw_events, Style::Fields);
    for (const EventType* type : input.catalog.event_types()) {
        const Style style = style_of(type->id());
        Role role = Role::None;
        if (graph.is_graph(type->id()) && (style == Style::TraceCmd || style == Style::Kernel)) role = Role::Graph;
        if (style == Style::TraceCmd && tasks.is_teacher(type->id())) role = Role::Teacher;
        if (style == Style::TraceCmd && options.indent_functions && type->system() == "ftrace" &&
            (type->name() == "function" || type->name() == "func_repeats") && has_fields(*type, "ip parent_ip") &&
            type->field("ip").is_number() && type->field("parent_ip").is_number()) {
            role = Role::Function;
            function = Slice::of(type->field("ip"));
            parent = Slice::of(type->field("parent_ip"));
        }
        if (role == Role::None) continue;
        roles.resize(std::max<std::size_t>(roles.size(), type->id() + 1U));
        roles[type->id()] = role;
    }
}

Style ReportSetup::File::style_of(std::uint16_t type) const {
    const auto found = styles.find(type);
    return found == styles.end() ? usual_style : found->second;
}

ReportSetup::ReportSetup(const Plan& selected, const ReportOptions& asked) : plan(&selected), options(&asked) {
    for (const Capture* capture : plan->captures) files.emplace_back(*capture, asked);
    for (const auto* expressions : {&asked.raw_events, &asked.events_without_plugins}) {
        for (const std::string& expression : *expressions) {
            const Catalog& catalog = plan->captures[0]->catalog;
            const auto matches = type_searcher(expression);
            const bool found =
                std::ranges::any_of(catalog.event_types(), [&](const EventType* type) { return matches(*type); });
            if (!found && files.size() == 1) throw_no_such_event(catalog, expression);
        }
    }
    for (std::size_t i = 0; i < files.size(); ++i) {
        const Filter& filter = plan->filters[i];
        for (std::size_t id = 0; id < files[i].roles.size() && !filter.keeps_all(); ++id) {
            keeps_hidden = keeps_hidden || (files[i].roles[id] == File::Role::Graph &&
                                            filter.rule(static_cast<std::uint16_t>(id)).keep);
        }
    }
    std::size_t label_width = 0;
    for (const Plan::Group& group : plan->groups) label_width = std::max(label_width, label_of(*plan, group).size());
    for (const Plan::Group& group : plan->groups) {
        const std::string label = label_of(*plan, group);
        Group& added = groups.emplace_back(Group{.boot = earlier_boot_of(*group.capture, *group.instance)});
        if (label_width != 0)
            added.prefix = std::string(label_width - label.size(), ' ') + label + (label.empty() ? "  " : ": ");
        if (!asked.kernel_layout) continue;
        added.tracer = tracer_of(*group.capture, *group.instance);
        has_kernel_graph = has_kernel_graph || (added.tracer == "function_graph" && !asked.raw_fields);
        added.was_overrun = std::ranges::any_of(group.instance->statistics, [&](const auto& entry) {
            return group.instance->statistic(entry.first, "overrun") > 0U;
        });
    }
}

}  // namespace traceevt
