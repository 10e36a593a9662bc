#include "input/perf/ordered_records.hpp"
#include "input/pt/hardware_trace.hpp"

namespace traceevt::pt {

History::History(const PerfFile& file) {
    perf::OrderedRecords records{file, [](const Damage& /*found_with_the_samples*/) {}};
    perf::Processes processes{file};
    std::uint64_t now = 0;
    processes.on_replace = [&](std::int32_t pid, const perf::SpacePointer& space) {
        spaces_[pid].emplace_back(now, space);
    };
    while (const perf::RawRecord* record = records.next()) {
        now = std::max(now, records.time());
        processes.see(*record);
        see_task(file, *record, now);
    }
    now = kNoTime;
    processes.replace_all();
}

void History::see_task(const PerfFile& file, const perf::RawRecord& record, std::uint64_t time) {
    constexpr std::uint16_t kSwitchesOut = 1U << 13;
    perf::Words words{record.body, file.order};
    const auto id = [&] { return static_cast<std::int32_t>(words.u32()); };
    Task task{id(), id()};
    if (record.type == perf::Fork) task.tid = id();
    if (record.type == perf::Comm || record.type == perf::Fork || record.type == perf::HardwareStart)
        pids_[task.tid] = task.pid;
    if (record.type != perf::HardwareStart && record.type != perf::Switch && record.type != perf::SwitchOfCpu) return;
    perf::Fields fields;
    read_fields(file, record, fields);
    // Where a task leaves, the record names the next one only if whole CPUs were watched.
    const bool is_out = (record.misc & kSwitchesOut) != 0;
    if (!fields.cpu || (record.type == perf::Switch && is_out)) return;
    if (record.type != perf::HardwareStart && !is_out) task = {fields.pid, fields.tid};
    runs_[*fields.cpu].emplace_back(time, task);
}

History::Moment History::at(const Queue& queue, std::uint64_t time) const {
    const auto first_after = [&](const auto& list) {
        return std::ranges::upper_bound(list, std::min(time, kNoTime - 1), {},
                                        [](const auto& one) { return one.first; });
    };
    const auto pid = pids_.find(queue.tid);
    Moment moment{.task = {pid == pids_.end() ? queue.tid : pid->second, queue.tid}};
    if (const auto runs = queue.cpu ? runs_.find(*queue.cpu) : runs_.end(); runs != runs_.end()) {
        const auto next = first_after(runs->second);
        if (next != runs->second.end()) moment.until = next->first;
        if (next != runs->second.begin()) moment.task = next[-1].second;
    }
    if (const auto spaces = spaces_.find(moment.task.pid); spaces != spaces_.end()) {
        const auto present = first_after(spaces->second);
        moment.space = present->second.get();
        moment.until = std::min(moment.until, present->first);
    }
    return moment;
}

}  // namespace traceevt::pt
