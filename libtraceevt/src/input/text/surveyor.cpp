#include "input/text/surveyor.hpp"

#include <fmt/core.h>

#include "base/limits.hpp"
#include "base/time_text.hpp"
#include "input/text/flags.hpp"

namespace traceevt::text {
namespace {

void keep_later(Findings::Named& known, std::uint64_t offset, std::string_view name) {
    if (offset < known.offset) return;
    known.offset = offset;
    if (!is_same(known.name, name)) known.name = name;
}

[[noreturn]] void refuse_text(std::size_t limit, std::string_view what) {
    throw Error(fmt::format("the text has more than the limit of {} {}", limit, what));
}

void require_within(std::size_t count, std::size_t limit, std::string_view what) {
    if (count > limit) refuse_text(limit, what);
}

}  // namespace

void Findings::join(const Findings& other) {
    for (const auto& [name, type] : other.types) {
        if (const auto [known, is_new] = types.try_emplace(name, type); !is_new) known->second.join(type);
    }
    for (const auto& [name, theirs] : other.instances) {
        InstanceFacts& own = instances[name];
        own.first_offset = std::min(own.first_offset, theirs.first_offset);
        own.counts_ticks = own.counts_ticks || theirs.counts_ticks;
        own.cpus.resize(std::max(own.cpus.size(), theirs.cpus.size()));
        for (std::size_t i = 0; i < theirs.cpus.size(); ++i)
            own.cpus[i] = {std::min(own.cpus[i].first, theirs.cpus[i].first),
                           std::max(own.cpus[i].last, theirs.cpus[i].last)};
    }
    for (const auto& [pid, named] : other.task_names) keep_later(task_names[pid], named.offset, named.name);
    for (const auto& [pid, named] : other.scheduler_names) keep_later(scheduler_names[pid], named.offset, named.name);
    functions.insert(other.functions.begin(), other.functions.end());
    layouts |= other.layouts;
    clocks |= other.clocks;
    least_decimals = std::min(least_decimals, other.least_decimals);
    untimed_lines += other.untimed_lines;
    most_flags = std::max(most_flags, other.most_flags);
    cpu_count = std::max(cpu_count, other.cpu_count);
    has_padded_names = has_padded_names || other.has_padded_names;
    has_real_time_flags = has_real_time_flags || other.has_real_time_flags;
    has_old_state = has_old_state || other.has_old_state;
    has_gaps = has_gaps || other.has_gaps;
    lacks_names = lacks_names || other.lacks_names;
    std::size_t fields = 0;
    for (const auto& [name, type] : types) fields += type.field_count();
    require_within(types.size(), limits::kTextTypes, "event types");
    require_within(fields, limits::kTextFieldsInAll, "fields in all");
    require_within(functions.size(), limits::kDistinctKeys, "functions");
    require_within(task_names.size(), limits::kPids, "tasks");
}

const Findings& Surveyor::findings() {
    for (TypeLayout& type : types_) {
        if (!type.is_unused()) findings_.types.emplace(std::string{type.name()}, std::move(type));
    }
    types_.clear();
    return findings_;
}

FunctionName Surveyor::function_named(std::string_view name) {
    return recent_functions_.find(name, [&] {
        auto known = findings_.functions.find(name);
        if (known == findings_.functions.end()) known = findings_.functions.emplace(name).first;
        require_within(findings_.functions.size(), limits::kDistinctKeys, "functions");
        return std::pair{std::string_view{*known}, &*known};
    });
}

void Surveyor::see_call(const Item& item, PieceFindings& found) {
    const GraphCall& call = *item.call;
    if (item.is_leaf_exit()) return;
    const FunctionName name = call.function.empty() ? nullptr : function_named(call.function);
    if (call.kind == GraphCall::Kind::Entry) calls_.enter(CallSlot::of(item), name);
    if (call.kind == GraphCall::Kind::Exit && calls_.leave(CallSlot::of(item)) == nullptr && name == nullptr &&
        !found.has_loss)
        found.ends_of_earlier_calls.push_back(CallSlot::of(item));
    if (item.line.pid == Line::kNoPid) found.switches.try_emplace(item.line.cpu, Line::kNoPid, Line::kNoPid);
}

void Surveyor::see_place(const Line& line, std::uint64_t offset, const PieceFindings& found) {
    if (top_ == nullptr) top_ = &findings_.instances[""];
    Findings::InstanceFacts* instance = top_;
    if (!line.instance.empty()) {
        auto known = findings_.instances.find(line.instance);
        if (known == findings_.instances.end())
            known = findings_.instances.try_emplace(std::string{line.instance}).first;
        require_within(findings_.instances.size(), limits::kInstances, "instances");
        instance = &known->second;
    }
    instance->first_offset = std::min(instance->first_offset, offset);
    const std::uint32_t index = line.cpu + 1;
    if (index >= instance->cpus.size()) {
        require_within(findings_.instances.size() * index, limits::kStreams, "CPUs over all instances");
        instance->cpus.resize(index + 1);
    }
    if (line.kind != Line::Kind::Event) return;
    instance->counts_ticks = instance->counts_ticks || line.clock == Clock::Ticks;
    Findings::CpuEnds& ends = instance->cpus[index];
    const std::pair place{line.time, found.piece.offset};
    ends = {std::min(ends.first, place), std::max(ends.last, place)};
}

void Surveyor::see_names(const Item& item, std::uint64_t offset) {
    const Line& line = item.line;
    findings_.lacks_names |= line.task.empty() && line.pid != 0;
    if (!line.task.empty() && line.pid >= 0 && line.pid < limits::kPids) {
        auto& [pid, named] = recent_tasks_[static_cast<std::size_t>(line.pid) % recent_tasks_.size()];
        if (named == nullptr || pid != line.pid) named = &findings_.task_names[pid = line.pid];
        keep_later(*named, offset, line.task);
    }
    if (line.kind != Line::Kind::Event || item.event->known == nullptr || !is_same(item.event->system, "sched")) return;
    const std::vector<Value>& values = item.body.values;
    for (std::size_t i = 1; i < values.size(); ++i) {
        if (values[i].shape == Shape::TaskState && is_same(values[i].text, "W")) findings_.has_old_state = true;
        if (name_room(line.layout) < name_room(Layout::Ftrace) && values[i - 1].key.ends_with("comm") &&
            values[i].key.ends_with("pid") && values[i].number < limits::kPids)
            keep_later(findings_.scheduler_names[static_cast<std::int32_t>(values[i].number)], offset,
                       values[i - 1].text);
    }
}

/// Lines of different CPUs may be out of order, and one CPU's clock may step back a little. A step of over a
/// millisecond is neither, and nor is one to the very time of the CPU's first line.
bool Surveyor::goes_far_back(const Line& line) {
    const std::uint32_t index = line.cpu + 1;
    if (index == 0 || !line.instance.empty()) return false;
    if (index >= cpu_times_.size()) cpu_times_.resize(index + 1);
    std::optional<TimeSpan>& times = cpu_times_[index];
    const TimeSpan before = times.value_or(TimeSpan{line.time, line.time});
    times = {before.first, line.time};
    return line.time < before.last && (before.last - line.time > kMillisecond || line.time == before.first);
}

void Surveyor::see_event(const Item& item, std::uint64_t offset, PieceFindings& found) {
    const Line& line = item.line;
    if (item.event->index >= types_.size()) types_.resize(item.event->index + 1);
    TypeLayout& type = types_[item.event->index];
    const std::size_t fields_before = type.field_count();
    type.see(item, offset);
    field_count_ += type.field_count() - fields_before;
    require_within(field_count_, limits::kTextFieldsInAll, "fields in all");
    see_names(item, offset);
    if (item.call) see_call(item, found);
    for (const std::string_view frame : item.body.frames) {
        if (!frame.empty()) function_named(line.layout == Layout::Perf ? frame : function_in(frame));
    }

    findings_.layouts |= 1U << static_cast<unsigned>(line.layout);
    findings_.clocks |= 1U << static_cast<unsigned>(line.clock);
    findings_.has_padded_names |= item.is_padded;
    if (line.flags.size() > findings_.most_flags) {
        findings_.most_flags = line.flags.size();
        findings_.has_real_time_flags = findings_.has_real_time_flags || has_real_time_columns(line.flags);
    }
    const bool is_second_of_line = item.is_leaf_exit();
    if (line.clock == Clock::None) {
        findings_.untimed_lines += is_second_of_line ? 0 : 1;
        return;
    }
    if (line.clock != Clock::Ticks) findings_.least_decimals = std::min(findings_.least_decimals, line.decimals);
    std::optional<TimeSpan>& times = found.piece.times;
    times = times ? TimeSpan{std::min(times->first, line.time), std::max(times->last, line.time)}
                  : TimeSpan{line.time, line.time};
    if (is_second_of_line) return;
    if (!found.far_back && goes_far_back(line)) found.far_back = {offset, item.line_index};
    if (!found.first_event) {
        found.first_event = {line.time, line.cpu};
    } else if (line.time < found.last_event->first && line.cpu != found.last_event->second) {
        found.piece.is_out_of_order = true;
    }
    found.last_event = {line.time, line.cpu};
}

PieceFindings Surveyor::survey(std::string_view text, std::uint64_t file_offset) {
    PieceFindings found{{.offset = file_offset, .size = static_cast<std::uint32_t>(text.size())}};
    reader_.start(text);
    cpu_times_.clear();
    calls_.clear();
    while (const Item* item = reader_.next()) {
        const Line& line = item->line;
        if (line.kind == Line::Kind::CpuCount) {
            findings_.cpu_count = std::max(findings_.cpu_count, line.cpu + 1);
            continue;
        }
        if (line.kind == Line::Kind::Other && !item->has_head) {
            ++found.unread[found.trace ? 2 : 0];
            continue;
        }
        const std::uint64_t offset = file_offset + item->offset;
        found.trace = {found.trace ? found.trace->first : offset, file_offset + reader_.position()};
        found.unread[1] += std::exchange(found.unread[2], 0) + (line.kind == Line::Kind::Other ? 1 : 0);
        found.piece.has_bad_event |= line.kind == Line::Kind::Other;
        if (line.kind == Line::Kind::Other) continue;
        see_place(line, offset, found);
        if (line.kind == Line::Kind::Event) {
            see_event(*item, offset, found);
        } else if (line.kind == Line::Kind::TaskSwitch) {
            see_names(*item, offset);
            if (!line.rest.empty()) keep_later(findings_.task_names[line.previous_pid], offset, line.rest);
            auto& [first, last] = found.switches.try_emplace(line.cpu, Line::kNoPid, Line::kNoPid).first->second;
            if (first == Line::kNoPid) first = line.previous_pid;
            last = line.pid;
        } else {
            findings_.has_gaps = true;
            if (line.kind == Line::Kind::BufferStart) continue;
            found.has_loss = true;
            calls_.clear();
        }
    }
    found.lines = static_cast<std::uint64_t>(reader_.line_count()) - (text.empty() || text.ends_with('\n') ? 0 : 1);
    found.calls_left_open = calls_.list();
    return found;
}

}  // namespace traceevt::text
