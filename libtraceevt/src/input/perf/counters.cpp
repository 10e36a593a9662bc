// Counter values from samples, read records and `perf stat record`, as one stream.
#include "input/counters.hpp"

#include "input/perf/ordered_records.hpp"

namespace traceevt {
namespace {

class CounterWalk {
public:
    CounterWalk(const PerfFile& file, const CounterVisitor& visitor)
        : file_(&file), visitor_(&visitor), records_(*file_, visitor.on_damage) {}

    void run() {
        while (const perf::RawRecord* record = records_.next()) {
            if (record->type < perf::Attribute && !read_fields(*file_, *record, fields_)) {
                visitor_->on_damage(perf::bad_sample(*file_, record->offset));
                continue;
            }
            perf::Words words{record->body, file_->order};
            switch (record->type) {
                case perf::Sample: see_sample(*record); break;
                case perf::Read: see_read(*record, words); break;
                case perf::Stat: see_stat(*record, words); break;
                case perf::CpuMap: see_cpu_map(words); break;
                case perf::IdIndex: see_id_index(words); break;
                case perf::StatRound:
                    words.u64();
                    deliver(round_, words.u64(), true);
                    break;
                default: break;
            }
            if (words.is_short()) report(*record, "a record of counters is too short, and is skipped");
        }
        deliver(round_, std::nullopt, true);
    }

private:
    void report(const perf::RawRecord& record, std::string cause) const {
        visitor_->on_damage(file_->damage(Damage::Kind::Page, record.offset, std::move(cause)));
    }

    [[nodiscard]] std::size_t index_of(const PerfEvent* event) const {
        return static_cast<std::size_t>(event - file_->events.data());
    }

    void deliver(std::vector<Reading>& readings, std::optional<std::uint64_t> time, bool is_round) {
        for (Reading& reading : readings) {
            reading.time = time;
            reading.before = std::exchange(last_[{reading.event, reading.place}], reading.now);
        }
        std::erase_if(readings, [&](const Reading& reading) { return !visitor_->wants(reading.cpu, time); });
        if (!readings.empty()) visitor_->on_readings(readings, is_round);
        readings.clear();
    }

    /// A counter is known by its id, not by the CPU that read it: a package's counter that several CPUs read is one.
    void add_counts(const perf::RawRecord& record, const PerfEvent& owner, perf::Words& words, std::uint64_t thread) {
        counts_.clear();
        read_counts(words, owner.read_format, &counts_);
        for (std::size_t i = 0; i < counts_.size() && !words.is_short(); ++i) {
            const perf::Count& count = counts_[i];
            const auto known = count.id ? file_->ids.find(*count.id) : file_->ids.end();
            const std::size_t by_order =
                (counts_.size() > 1 ? owner.leader.value_or(index_of(&owner)) : index_of(&owner)) + i;
            const std::size_t event = known != file_->ids.end() ? known->second : by_order;
            if (event >= file_->events.size() || count.id == 0U) continue;
            const std::uint64_t id = count.id.value_or(fields_.id.value_or(fields_.cpu.value_or(0)));
            const std::optional<std::uint32_t> cpu = cpus_of_ids_.try_emplace(id, fields_.cpu).first->second;
            group_.push_back(
                {event, cpu, {id, thread}, {}, record.offset, {count.value, count.enabled, count.running}});
        }
        deliver(group_, fields_.time, false);
    }

    void see_sample(const perf::RawRecord& record) {
        if (visitor_->wants(fields_.cpu, fields_.time))
            visitor_->on_sample(index_of(fields_.event), fields_.cpu, fields_.time, fields_.period);
        if (fields_.counts.empty()) return;
        perf::Words words{fields_.counts, file_->order};
        // An inherited counter has a copy in each thread, under one id.
        add_counts(record, *fields_.event, words,
                   fields_.event->inherited ? static_cast<std::uint32_t>(fields_.tid) : 0);
    }

    void see_read(const perf::RawRecord& record, perf::Words& words) {
        words.u32();
        const std::uint32_t thread = words.u32();
        const PerfEvent* owner = fields_.event;
        add_counts(record, owner == nullptr ? file_->events[0] : *owner, words, thread);
    }

    void see_stat(const perf::RawRecord& record, perf::Words& words) {
        const auto known = file_->ids.find(words.u64());
        const std::uint32_t cpu = words.u32();
        const std::uint32_t thread = words.u32();
        const Counted counted{words.u64(), words.u64(), words.u64()};
        if (words.is_short()) return;
        if (known == file_->ids.end())
            return report(record, "a count is of no event that the file describes, and is skipped");
        const bool any_cpu = cpu == UINT32_MAX || counts_on_any_cpu_;
        round_.push_back(
            {known->second, any_cpu ? std::nullopt : std::optional{cpu}, {cpu, thread}, {}, record.offset, counted});
    }

    /// Older versions of perf give an index into this map in place of a CPU.
    void see_cpu_map(perf::Words words) {
        counts_on_any_cpu_ = words.number(2) == 0 && words.number(2) == 1 && words.number(2) == UINT16_MAX;
    }

    void see_id_index(perf::Words words) {
        for (perf::Words entries{words.items(words.u64(), 32), file_->order}; !entries.rest().empty(); entries.u64()) {
            const std::uint64_t id = entries.u64();
            entries.u64();
            const auto cpu = static_cast<std::uint32_t>(entries.u64());
            cpus_of_ids_[id] = cpu == UINT32_MAX ? std::nullopt : std::optional{cpu};
        }
    }

    const PerfFile* file_;
    const CounterVisitor* visitor_;
    perf::OrderedRecords records_;
    std::map<std::pair<std::size_t, std::pair<std::uint64_t, std::uint64_t>>, Counted> last_;
    std::unordered_map<std::uint64_t, std::optional<std::uint32_t>> cpus_of_ids_;
    perf::Fields fields_;
    std::vector<perf::Count> counts_;
    std::vector<Reading> group_;
    std::vector<Reading> round_;
    bool counts_on_any_cpu_ = false;
};

}  // namespace

std::vector<Counter> counters_of(const Capture& capture) {
    std::vector<Counter> counters;
    if (!capture.perf) return counters;
    for (const PerfEvent& event : capture.perf->events)
        counters.push_back({event.name, event.leader, event.group_name});
    return counters;
}

void read_counters(const Capture& capture, const CounterVisitor& visitor) {
    if (capture.perf) CounterWalk{*capture.perf, visitor}.run();
}

std::optional<Sampling> sampling_of(const Capture& capture) {
    if (!capture.perf) return std::nullopt;
    Sampling sampling{.is_pipe_form = capture.perf->is_pipe_form};
    for (const PerfEvent& event : capture.perf->events) sampling.opened.push_back(event.name);
    perf::RecordReader reader{*capture.perf, [](const Damage& /*found_with_the_samples*/) {}, false};
    while (const perf::RawRecord* record = reader.next()) {
        if (record->type == perf::HardwareTrace) sampling.hardware_trace_bytes += record->trailing_size;
    }
    return sampling;
}

}  // namespace traceevt
