#include "stream/plan.hpp"

#include <fmt/core.h>

#include "base/limits.hpp"
#include "base/strings.hpp"
#include "input/perf/perf_file.hpp"
#include "input/text/text_file.hpp"
#include "stream/name_search.hpp"

namespace traceevt {
namespace {

std::vector<Plan::Group> groups_of(const std::vector<const Capture*>& captures,
                                   const std::optional<std::string>& wanted) {
    std::vector<Plan::Group> groups;
    std::vector<std::string_view> names;
    for (std::uint32_t file = 0; file < captures.size(); ++file) {
        for (const Instance& instance : captures[file]->instances) {
            if (!instance.name.empty()) names.emplace_back(instance.name);
            if (!wanted || instance.name == *wanted) groups.push_back({captures[file], &instance, file});
        }
    }
    if (groups.empty()) {
        throw Error(fmt::format("there is no instance '{}'{}", wanted.value_or(""),
                                names.empty() ? "; this trace has only the top one, ''" : suggestion(*wanted, names)));
    }
    std::ranges::stable_partition(groups, [](const Plan::Group& group) { return group.instance->name.empty(); });
    return groups;
}

bool prints_alike(const Plan::Group& a, const Plan::Group& b) {
    return a.capture == b.capture && !a.instance->boot && !b.instance->boot &&
           a.capture->unit(*a.instance) == b.capture->unit(*b.instance);
}

}  // namespace

Plan::Plan(std::vector<const Capture*> inputs, const Selection& selection) {
    select(std::move(inputs), selection);
    for (std::size_t file = 0; file < captures.size(); ++file) {
        const bool goes_by_name = tasks[file]->has_names() || filters[file].reads_task_name();
        if (goes_by_name && !captures[file]->is_live()) learn_task_names(*this, file);
    }
}

void Plan::validate(std::vector<const Capture*> inputs, const Selection& selection) {
    Plan{}.select(std::move(inputs), selection);
}

void Plan::select(std::vector<const Capture*> inputs, const Selection& selection) {
    captures = std::move(inputs);
    groups = groups_of(captures, selection.instance);
    from = selection.from;
    to = selection.to;
    for (const Capture* capture : captures) {
        if (has_window() || captures.size() > 1) capture->require_times(has_window() ? "a window" : "merging");
    }
    cpus = {selection.cpus.begin(), selection.cpus.end()};
    threads = selection.threads.value_or(1);
    stop = selection.stop;
    std::vector<const Catalog*> catalogs;
    for (const Capture* capture : captures) catalogs.push_back(&capture->catalog);
    for (const EventType* type : selection.types) {
        if (std::ranges::none_of(catalogs, [&](const Catalog* catalog) { return is_in_catalog(*catalog, type); }))
            throw Error(fmt::format("the event type {} is of another trace", type->name()));
    }
    filters = Filter::compile(catalogs, selection);
    for (const auto& [file, own] : selection.file_filters) {
        if (file >= captures.size())
            throw Error(fmt::format("there are filters for file {}, and the last is {}", file, captures.size() - 1));
        Selection joined = selection;
        joined.filters.insert(joined.filters.end(), own.filters.begin(), own.filters.end());
        joined.excluded.insert(joined.excluded.end(), own.excluded.begin(), own.excluded.end());
        filters[file] = Filter::compile(std::span{catalogs}.subspan(file, 1), joined)[0];
    }
    for (const Catalog* catalog : catalogs)
        tasks.push_back(std::make_shared<ChosenTasks>(*catalog, selection.pids, selection.task_names));
    make_lanes();
}

void Plan::throw_if_stopped() const {
    if (stop.stop_requested()) throw Error({}, std::nullopt, "the work was cancelled", Error::Kind::Cancelled);
}

Plan Plan::with(Needs more) const {
    Plan plan = *this;
    plan.needs = std::move(more);
    plan.make_lanes();
    return plan;
}

Plan Plan::only(const std::vector<const EventType*>& types, Needs more) const {
    Plan plan = *this;
    plan.cpus.clear();
    for (std::size_t file = 0; file < captures.size(); ++file) {
        const Catalog* catalog = &captures[file]->catalog;
        plan.filters[file] = Filter::of_types(*catalog, types);
        plan.tasks[file] =
            std::make_shared<ChosenTasks>(*catalog, std::vector<std::int32_t>{}, std::vector<std::string>{});
    }
    return plan.with(std::move(more));
}

Plan Plan::unfiltered(Needs more) const {
    Plan plan = only({}, std::move(more));
    std::vector<const Catalog*> catalogs;
    for (const Capture* capture : captures) catalogs.push_back(&capture->catalog);
    plan.filters = Filter::compile(catalogs, {});
    return plan;
}

TimeUnit Plan::unit() const {
    if (lanes.empty()) return groups[0].capture->unit(*groups[0].instance);
    return std::ranges::count(lanes, TimeUnit::Ticks, &Lane::unit) != 0 ? TimeUnit::Ticks : lanes[0].unit();
}

void Plan::make_lanes() {
    lanes.clear();
    boots.clear();
    std::size_t instances = 0;
    for (const Capture* capture : captures) instances += capture->instances.size();
    leaves_lanes_out = groups.size() < instances;
    std::uint32_t cpu_count = 0;
    for (std::uint32_t index = 0; index < groups.size(); ++index) {
        const auto& [capture, instance, file] = groups[index];
        const auto boot = static_cast<std::uint32_t>(
            std::ranges::find_if(boots, [&](const Group& other) { return prints_alike(other, groups[index]); }) -
            boots.begin());
        if (boot == boots.size()) boots.push_back(groups[index]);
        const auto add = [&, &group = groups[index]](const CpuData* data, std::optional<std::uint32_t> cpu) {
            if (cpu) cpu_count = std::max(cpu_count, *cpu + 1);
            if (wants_cpu(cpu) || needs.all_cpus) {
                lanes.push_back({group.capture, group.instance, data, cpu, group.file, index, boot, wants_cpu(cpu),
                                 group.capture->has_samples()});
            } else {
                leaves_lanes_out = true;
            }
        };
        cpu_count = std::max(cpu_count, capture->cpu_count);
        for (const CpuData& data : instance->cpus) {
            if (data.size != 0) add(&data, data.cpu);
        }
        if (capture->has_subbuffers()) continue;
        for (std::uint32_t cpu = 0; cpu < capture->cpu_count; ++cpu) add(nullptr, cpu);
        add(nullptr, std::nullopt);
    }
    if (!cpus.empty() && *cpus.begin() >= cpu_count && cpu_count != 0) {
        throw Error(fmt::format("there is no CPU {}; this trace has CPUs 0 to {}", *cpus.begin(), cpu_count - 1));
    }
    if (lanes.size() > limits::kStreams) {
        throw Error(fmt::format("{} CPUs with data, over all instances, are more than the limit of {}", lanes.size(),
                                limits::kStreams));
    }
}

std::uint64_t Plan::stored_size() const {
    std::uint64_t size = 0;
    for (const Lane& lane : lanes) {
        if (lane.data != nullptr) size += std::min(lane.data->size, lane.data->source->size());
    }
    for (const Capture* capture : captures) {
        if (capture->perf) size += capture->perf->data_size;
        if (capture->text) size += capture->text->end - capture->text->start;
    }
    return size;
}

}  // namespace traceevt
