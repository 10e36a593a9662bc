#include "analysis/pairing.hpp"

#include <fmt/core.h>

#include "base/limits.hpp"
#include "base/strings.hpp"
#include "filter/event_names.hpp"
#include "stream/survey.hpp"

namespace traceevt {
namespace {

/// A file can have the formats of events that were not recorded, so only the records tell.
bool has_records(const Capture& capture, const Request& request, const EventType* type) {
    return type != nullptr &&
           !types_present(Plan{capture, {.filter = {.types = {type}}, .instance = request.instance}}, 1).empty();
}

std::pair<PairEnd, PairEnd> wakeup_ends(const Capture& capture, const Request& request) {
    const auto recorded = [&](std::string_view name) {
        const EventType* type = capture.catalog.find("sched", name);
        return has_records(capture, request, type) ? type : nullptr;
    };
    const EventType* end = recorded("sched_switch");
    const EventType* start = end == nullptr ? nullptr : recorded("sched_waking");
    if (end != nullptr && start == nullptr) start = recorded("sched_wakeup");
    if (start != nullptr) return {{*start, {"pid"}}, {*end, {"next_pid"}}};
    throw Error(
        capture.name, std::nullopt,
        fmt::format("wake-up latency needs sched_switch and sched_waking or sched_wakeup, and this trace has no {}. "
                    "Record them with\n  trace-cmd record -e sched_waking -e sched_switch",
                    end == nullptr ? "sched_switch" : "wake-ups"));
}

}  // namespace

std::pair<PairEnd, PairEnd> find_pair_ends(const Capture& capture, const Request& request,
                                           const LatencyOptions& options) {
    if (options.between.empty()) return wakeup_ends(capture, request);
    std::array<std::vector<std::string>, 2> names;
    for (const std::string& list : options.keys.empty() ? std::vector<std::string>{"common_pid"} : options.keys) {
        for (std::string_view key : split(list, ',')) {
            names[0].emplace_back(trimmed(take_until(key, '=')));
            names[1].emplace_back(key.empty() ? names[0].back() : trimmed(key));
        }
    }
    const auto end = [&](std::size_t side) {
        try {
            const EventType& type = one_type_named(capture.catalog, options.between[side]);
            if (has_records(capture, request, &type)) return &type;
            throw Error(capture.name, std::nullopt, fmt::format("this trace has no {} events", options.between[side]));
        } catch (const Error& error) {
            throw Error(fmt::format("{}\nRecord both with\n  trace-cmd record -e {} -e {}", error.what(),
                                    options.between[0], options.between[1]));
        }
    };
    return {{*end(0), names[0]}, {*end(1), names[1]}};
}

PairEnd::PairEnd(const EventType& type, const std::vector<std::string>& key_names) : type_(&type) {
    for (const std::string& name : key_names) {
        const bool is_cpu =
            type.find_field(name) == nullptr && (name == "CPU" || name == "cpu" || name == "common_cpu");
        fields_.push_back(is_cpu ? nullptr : &type.field(name));
    }
}

std::optional<std::uint64_t> PairEnd::key_of(const Record& record, const Lane& lane) const {
    std::uint64_t key = 0;
    for (const Field* field : fields_) {
        std::optional<std::uint64_t> part = field == nullptr ? lane.cpu.value_or(0) : field->number(record.payload());
        if (!part && field != nullptr) {
            const std::optional<Bytes> bytes = field->bytes(record.payload());
            if (!bytes) return std::nullopt;
            part = std::hash<std::string_view>{}(field->kind == Field::Kind::String ? until_nul(as_text(*bytes))
                                                                                    : as_text(*bytes));
        }
        // One part is its own key. Several are mixed, so that two keys meet by a chance of one in 2^64.
        key = (key ^ key >> 29) * 0xbf58476d1ce4e5b9;
        key = (key ^ key >> 32) + part.value_or(0);
    }
    return key;
}

void OpenPairs::open(std::uint64_t key, const Start& start) {
    if (starts_.size() == next_sweep_) {
        std::erase_if(starts_, [](const auto& entry) { return entry.second.empty(); });
        if (starts_.size() > limits::kDistinctKeys) {
            throw Error(fmt::format("more than the limit of {} starts wait for their ends; is the key the right one?",
                                    limits::kDistinctKeys));
        }
        next_sweep_ = std::max(next_sweep_, 2 * starts_.size());
    }
    std::vector<Start>& waiting = starts_[key];
    std::erase_if(waiting, [&](const Start& other) { return other.lane == start.lane; });
    waiting.push_back(start);
    ++opened_;
}

std::optional<OpenPairs::Start> OpenPairs::close(std::uint64_t key, std::uint16_t lane) {
    const auto found = starts_.find(key);
    if (found == starts_.end() || found->second.empty()) return std::nullopt;
    std::vector<Start>& waiting = found->second;
    const auto chosen = std::min(std::ranges::find(waiting, lane, &Start::lane), waiting.end() - 1);
    const Start start = *chosen;
    waiting.erase(chosen);
    ++closed_;
    return start;
}

}  // namespace traceevt
