#include "spans/pairing.hpp"

#include <fmt/core.h>

#include "base/limits.hpp"
#include "base/strings.hpp"
#include "filter/event_names.hpp"
#include "stream/survey.hpp"

namespace traceevt {
namespace {

FilterText end_text(const Plan& plan, std::string_view text) {
    const Catalog* catalog = &plan.captures[0]->catalog;
    FilterText parts = split_filter(text, {&catalog, 1});
    if (parts.events.size() != 1) throw Error(fmt::format("'{}' is a list, and an end of a pair is one event", text));
    return parts;
}

PairEnd recorded_end(const Plan& plan, const std::array<std::string, 2>& texts, const std::vector<std::string>& keys,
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

/// Two keys of several parts meet by a chance of one in 2^64. One part is its own key.
std::uint64_t mixed_key(std::uint64_t key, std::uint64_t part) {
    key = (key ^ key >> 29) * 0xbf58476d1ce4e5b9;
    return (key ^ key >> 32) + part;
}

std::optional<std::uint64_t> key_part(const Field& field, Bytes payload) {
    if (field.is_number()) return field.number(payload);
    std::uint64_t part = 0;
    for (std::size_t i = 0; i < std::max<std::size_t>(field.string_count(), 1); ++i) {
        const std::optional<Bytes> bytes = i == 0 ? field.bytes(payload) : field.string(i).bytes(payload);
        if (!bytes) return std::nullopt;
        const bool is_text = field.kind == Field::Kind::String || field.kind == Field::Kind::Strings;
        for (const char c : is_text ? until_nul(as_text(*bytes)) : as_text(*bytes))
            part = mixed_key(part, static_cast<unsigned char>(c) + 1U);
        part = mixed_key(part, 0);
    }
    return part;
}

}  // namespace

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
            part.field == nullptr ? lane.cpu.value_or(0) : key_part(*part.field, record.payload());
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

Pairing::Pairing(const Plan& selection, const std::string& start, const std::string& end,
                 const std::vector<std::string>& keys)
    : start_(recorded_end(selection, {start, end}, keys, 0)),
      end_(recorded_end(selection, {start, end}, keys, 1)),
      picker_(selection, 0) {
    for (std::size_t part = 0; !task_part_ && part < limits::kFields; ++part) {
        if (start_.names_task(part) || end_.names_task(part)) task_part_ = part;
    }
    // Any other event can be in two instances with different filters, and then both count.
    std::vector<const EventType*> of_scheduler{&end_.type(), &start_.type()};
    std::erase_if(of_scheduler, [](const EventType* type) { return type->system() != "sched"; });
    if (!of_scheduler.empty()) {
        const EventSources sources{selection, 0, of_scheduler};
        start_source_ = sources.of(&start_.type());
        end_source_ = sources.of(&end_.type());
        instances_ = sources.instances();
    }
    if (start_source_ != nullptr && end_source_ != nullptr) return;
    for (const Plan::Group& group : selection.groups) instances_.insert(group.instance);
}

/// Each CPU has an idle task of its own, and all have pid 0.
std::uint64_t Pairing::with_cpu_for_idle(std::uint64_t key, const PairEnd& side, const Record& record,
                                         const Lane& lane) const {
    const bool is_idle = task_part_ && side.task_in(*task_part_, record, lane).first == 0;
    return is_idle ? mixed_key(key + 1, lane.cpu.value_or(0)) + (1ULL << 63) : key;
}

std::optional<Pair> Pairing::see(const Record& record, const Plan& plan) {
    if (record.has(Record::Loss) || record.time > plan.to) return std::nullopt;
    const Lane& lane = plan.lanes[record.lane];
    const auto key_at = [&](PairEnd& side, const Instance* source) -> std::optional<std::uint64_t> {
        if (record.type != side.type().id() || (source != nullptr && lane.instance != source)) return std::nullopt;
        const std::optional<std::uint64_t> key = side.key_of(record, lane);
        return key ? std::optional{with_cpu_for_idle(*key, side, record, lane)} : std::nullopt;
    };
    std::optional<Pair> pair;
    if (const std::optional<std::uint64_t> key = key_at(end_, end_source_)) pair = close(*key, record, plan);
    if (const std::optional<std::uint64_t> key = key_at(start_, start_source_)) {
        open(*key, record, lane);
        // A task is in one place at a time, so its latest start is the one. An interrupt can be in several.
        std::vector<Pair>& waiting = starts_[*key];
        const auto replaced = std::find_if(waiting.begin(), waiting.end() - 1, [&](const Pair& other) {
            return task_part_ ? plan.lanes[other.start_lane].group == lane.group : other.start_lane == record.lane;
        });
        if (replaced != waiting.end() - 1) {
            given_up_ += is_picked(*replaced, replaced->name.view()) ? 1U : 0U;
            waiting.erase(replaced);
        }
    }
    return pair;
}

void Pairing::open(std::uint64_t key, const Record& record, const Lane& lane) {
    if (starts_.size() == next_sweep_) {
        std::erase_if(starts_, [](const auto& entry) { return entry.second.empty(); });
        if (starts_.size() > limits::kDistinctKeys) {
            throw Error(fmt::format("more than the limit of {} starts wait for their ends; is the key the right one?",
                                    limits::kDistinctKeys));
        }
        next_sweep_ = std::max(next_sweep_, 2 * starts_.size());
    }
    const Candidate running = candidate_of(record, lane);
    const auto [pid, name] =
        task_part_ ? start_.task_in(*task_part_, record, lane) : std::pair{running.pid, Comm{running.task}};
    starts_[key].push_back({record.time, 0, pid, name, lane.cpu, picker_.match(record, lane), record.lane});
}

std::optional<Pair> Pairing::close(std::uint64_t key, const Record& record, const Plan& plan) {
    const auto found = starts_.find(key);
    if (found == starts_.end() || found->second.empty()) return std::nullopt;
    const Lane& lane = plan.lanes[record.lane];
    std::vector<Pair>& waiting = found->second;
    // A start on the same CPU comes first, then one in the same instance, and then the latest.
    const auto chosen = std::ranges::max_element(waiting, {}, [&](const Pair& start) {
        return std::tuple{start.start_lane == record.lane, plan.lanes[start.start_lane].group == lane.group, &start};
    });
    Pair pair = *chosen;
    waiting.erase(chosen);
    if (record.time < pair.start || plan.lanes[pair.start_lane].boot != lane.boot) {
        given_up_ += is_picked(pair, pair.name.view()) ? 1U : 0U;
        return std::nullopt;
    }
    pair.end = record.time;
    pair.cpu = lane.cpu;
    pair.match.add(picker_.match(record, lane));
    if (const Comm name = task_part_ ? end_.task_in(*task_part_, record, lane).second : Comm{}; !name.view().empty())
        pair.name = name;
    return pair;
}

std::uint64_t Pairing::count_unpaired() const {
    std::uint64_t count = given_up_;
    for (const auto& [key, waiting] : starts_) {
        for (const Pair& start : waiting) count += is_picked(start, start.name.view()) ? 1U : 0U;
    }
    return count;
}

}  // namespace traceevt
