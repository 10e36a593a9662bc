#include <algorithm>

#include "picture/palette.hpp"

#include <fmt/core.h>

#include <set>

#include "base/mixed_key.hpp"
#include "names/task_names.hpp"

namespace traceevt {
namespace {

struct KindLook {
    SliceWords words;
    std::string_view colour;
};

/// By Timeline::Kind. Red, orange and purple are kept for trouble and for interrupts, so no task has them.
constexpr std::array<KindLook, 13> kLooks{{
    {{"task", "other tasks"}, "#b9c2cc"},
    {{"hard_irq", "hard IRQ"}, "#7b1fa2"},
    {{"soft_irq", "soft IRQ"}, "#e254b5"},
    {{"running", "running"}, "#58b368"},
    {{"waiting", "waiting for a CPU"}, "#ff9d2e"},
    {{"preempted", "preempted"}, "#f3d24b"},
    {{"sleeping", "sleeping"}, "#e3ecf7"},
    {{"blocked", "blocked"}, "#c98b6b"},
    {{"marker", "marker"}, "#9fd5d0"},
    {{"span", "span"}, "#b5c3ee"},
    {{"message", "message"}, "#1b4f9c"},
    {{"lost", "lost events"}, "#e0312d"},
    {{"unknown", "not known"}, "#d0d0d0"},
}};

constexpr std::array<std::string_view, 10> kTaskColours{"#5b9bd5", "#8cc152", "#3cc3bd", "#d8b25c", "#a99be0",
                                                        "#f0a3a3", "#9bd4f5", "#cbdc63", "#6fa890", "#e7c4e0"};
/// Neighbours among markers and spans differ by these.
constexpr std::array<std::string_view, 4> kMarkerColours{"#9fd5d0", "#b9e2c4", "#8ccadb", "#c9e8e3"};
constexpr std::array<std::string_view, 4> kSpanColours{"#b5c3ee", "#cdbfec", "#a5b4e0", "#d5ddf6"};

}  // namespace

SliceWords words_for(Timeline::Kind kind) {
    return kLooks.at(static_cast<std::size_t>(kind)).words;
}

Palette::Palette(const Timeline& timeline) {
    std::set<std::int32_t> own_lanes;
    for (const Timeline::Lane& lane : timeline.lanes) {
        if (lane.pid) own_lanes.insert(*lane.pid);
    }
    std::set<Timeline::Kind> kinds;
    // Tasks that have a lane come first, and then those that fill most.
    std::map<std::string, std::pair<bool, std::uint64_t>> ranks;
    for (const Timeline::Lane& lane : timeline.lanes) {
        for (const Timeline::Row& row : lane.rows) {
            for (const Timeline::Slice& slice : row.slices) {
                kinds.insert(slice.kind);
                if (slice.kind != Timeline::Kind::Task) continue;
                auto& [has_lane, filled] = ranks[slice.name];
                has_lane = has_lane || own_lanes.contains(slice.pid.value_or(0));
                filled += std::min(slice.filled, slice.end - std::min(slice.end, timeline.span.first));
            }
        }
    }
    for (const auto& [name, rank] : ranks) tasks_.push_back(name);
    std::ranges::stable_sort(tasks_, std::greater{}, [&](const std::string& name) { return ranks[name]; });
    if (tasks_.size() <= kTaskColours.size()) kinds.erase(Timeline::Kind::Task);
    tasks_.resize(std::min(tasks_.size(), kTaskColours.size()));
    for (const std::string& name : tasks_)
        legend_.push_back({fmt::format("t{}", legend_.size()), name.empty() ? std::string{kUnnamedTask} : name});
    for (const Timeline::Kind kind : kinds)
        legend_.push_back({std::string{words_for(kind).key}, std::string{words_for(kind).label}});
}

std::string Palette::style_of(const Timeline::Slice& slice) const {
    using enum Timeline::Kind;
    const std::string_view key = words_for(slice.kind).key;
    if (slice.kind == Marker || slice.kind == Span)
        return fmt::format("{}{}", key, mixed_key(0, slice.name) % kSpanColours.size());
    const auto task = slice.kind == Task ? std::ranges::find(tasks_, slice.name) : tasks_.end();
    return task == tasks_.end() ? std::string{key} : fmt::format("t{}", task - tasks_.begin());
}

std::string Palette::style_sheet() {
    std::string sheet;
    const auto add = [&](std::string_view style, std::string_view colour) {
        sheet += fmt::format(".traceevt .{}{{color:{}}}", style, colour);
    };
    for (const KindLook& look : kLooks) add(look.words.key, look.colour);
    for (std::size_t i = 0; i < kTaskColours.size(); ++i) add(fmt::format("t{}", i), kTaskColours[i]);
    for (std::size_t i = 0; i < kSpanColours.size(); ++i) {
        add(fmt::format("marker{}", i), kMarkerColours[i]);
        add(fmt::format("span{}", i), kSpanColours[i]);
    }
    return sheet;
}

}  // namespace traceevt
