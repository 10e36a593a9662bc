#include "report/setup.hpp"

#include <fmt/core.h>

#include "base/escape.hpp"
#include "base/strings.hpp"
#include "filter/event_names.hpp"
#include "spans/scheduler_events.hpp"
#include "stream/environments.hpp"

namespace traceevt {
namespace {

std::string label_of(const Plan& plan, const Plan::Group& group) {
    if (!group.instance->name.empty()) return plan.groups.size() > 1 ? group.instance->name : "";
    return plan.captures.size() > 1 ? std::filesystem::path{group.capture->name}.filename().string() : "";
}

/// The file does not name the tracer, but its records do. A few blocks of a few CPUs are enough.
std::string tracer_of(const Capture& capture, const Instance& instance) {
    constexpr std::size_t kLanes = 16;
    if (capture.is_live()) return "nop";
    const Plan plan{capture, {.instance = instance.name}};
    Loader loader{plan};
    std::set<std::uint16_t> seen;
    for (std::size_t lane = 0; lane < std::min(kLanes, plan.lanes.size()); ++lane) {
        if (!plan.starts_feed(lane)) continue;
        make_feed(plan, lane)->for_each(loader, [&](const LoadedBlock& /*load*/, std::span<Record> records) {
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
      graph(input.catalog),
      flags(options.raw_fields && !options.kernel_layout ? FlagColumns::raw()
                                                         : FlagColumns{input.catalog, options.kernel_layout}),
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
        (role == Role::Graph ? graph_types : function_types).add(type->id());
    }
}

Style ReportSetup::File::style_of(std::uint16_t type) const {
    const auto found = styles.find(type);
    return found == styles.end() ? usual_style : found->second;
}

/// Scripts pass the same list for every trace, so this is no error.
void ReportSetup::note_missing_events(const Job& job) const {
    for (const auto* expressions : {&options->raw_events, &options->events_without_plugins}) {
        for (const std::string& expression : *expressions) {
            const auto matches = type_searcher(expression);
            const auto has_it = [&](const File& file) {
                return std::ranges::any_of(file.capture->catalog.event_types(),
                                           [&](const EventType* type) { return matches(*type); });
            };
            if (std::ranges::none_of(files, has_it)) job.notice(no_such_event(files[0].capture->catalog, expression));
        }
    }
}

Needs ReportSetup::needs_of(const Plan& selected) const {
    // Any record between a call and its return keeps them from being folded.
    bool has_graph = false;
    for (const Plan::Group& group : selected.groups) {
        has_graph = has_graph ||
                    (!selected.keeps_all(group.file) && tracer_of(*group.capture, *group.instance) == "function_graph");
    }
    const Need for_folding = options->kernel_layout ? Need::Always : Need::OfChosenTasks;
    const auto of_type = [this, has_graph, for_folding](const EventType* type) {
        if (options->wakeups && SchedulerTypes::has(type)) return Need::Always;
        for (const File& file : files) {
            if (type == nullptr || file.capture->catalog.find(type->id()) != type) continue;
            if (file.role_of(type->id()) == File::Role::Function) return Need::Always;
            if (file.role_of(type->id()) == File::Role::Graph) return for_folding;
        }
        return has_graph ? for_folding : Need::None;
    };
    return {.of_type = of_type,
            .task_names = true,
            .all_cpus = options->wakeups,
            .gaps = options->wakeups,
            .fields = options->wakeups || options->raw_fields || !options->raw_events.empty(),
            .texts = true};
}

ReportSetup::ReportSetup(const Job& job, const ReportOptions& asked) : options(&asked) {
    const Plan& selected = job.plan();
    for (const Capture* capture : selected.captures) files.emplace_back(*capture, asked);
    note_missing_events(job);
    plan = std::make_unique<const Plan>(selected.with(needs_of(selected)));
    // It is trace-cmd's plugin that learns names, and the kernel does not.
    names.emplace(*plan, [this](std::size_t file, const EventType& type) {
        return files[file].style_of(type.id()) == Style::TraceCmd;
    });
    first_alike = first_boots_alike(*plan);
    std::size_t label_width = 0;
    for (const Plan::Group& group : plan->groups) label_width = std::max(label_width, label_of(*plan, group).size());
    for (const Plan::Group& group : plan->groups) {
        const std::string label = asked.for_terminal ? printable(label_of(*plan, group)) : label_of(*plan, group);
        Group& added = groups.emplace_back();
        if (label_width != 0)
            added.prefix = std::string(label_width - std::min(label_width, label.size()), ' ') + label +
                           (label.empty() ? "  " : ": ");
        if (!asked.kernel_layout) continue;
        added.tracer = tracer_of(*group.capture, *group.instance);
        has_kernel_graph = has_kernel_graph || (added.tracer == "function_graph" && !asked.raw_fields);
        added.was_overrun = std::ranges::any_of(group.instance->statistics, [&](const auto& entry) {
            return group.instance->statistic(entry.first, "overrun") > 0U;
        });
    }
}

}  // namespace traceevt
