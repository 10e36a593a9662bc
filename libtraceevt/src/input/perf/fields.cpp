#include "input/perf/fields.hpp"

#include <bit>

namespace traceevt::perf {
namespace {

enum ReadField : std::uint8_t { Enabled = 1, Running = 2, CounterId = 4, Group = 8, LostCount = 16 };

std::size_t size_of(std::uint64_t fields) {
    return 8 * static_cast<std::size_t>(std::popcount(fields));
}

/// perf makes sure that the id has the same place in the records of all events.
const PerfEvent* event_of(const PerfFile& file, const RawRecord& record) {
    if (file.events.size() <= 1) return file.events.empty() ? nullptr : file.events.data();
    const std::uint64_t type = file.events[0].sample_type;
    if ((type & (Identifier | Id)) == 0) return record.type == Sample ? nullptr : file.events.data();
    const bool outermost = (type & Identifier) != 0;
    const std::size_t offset = record.type == Sample
                                   ? (outermost ? 0 : size_of(type & (Ip | Tid | Time | Address)))
                                   : record.body.size() - 8 - (outermost ? 0 : size_of(type & (StreamId | Cpu)));
    if (offset > record.body.size() || offset + 8 > record.body.size()) return nullptr;
    const auto id = load<std::uint64_t>(&record.body[offset], file.order);
    // What perf makes up for tasks that ran before it started has the id 0.
    if (id == 0) return file.events.data();
    const auto found = file.ids.find(id);
    return found == file.ids.end() ? nullptr : &file.events[found->second];
}

}  // namespace

void read_counts(Words& words, std::uint64_t read_format, std::vector<Count>* counts) {
    const auto has = [&](ReadField field) { return (read_format & field) != 0; };
    const auto optional = [&](Words& from, ReadField field) {
        return has(field) ? std::optional{from.u64()} : std::nullopt;
    };
    const std::uint64_t first = words.u64();
    Count count{.value = first, .enabled = optional(words, Enabled), .running = optional(words, Running)};
    for (std::uint64_t left = has(Group) ? first : 1; left > 0 && !words.is_short(); --left) {
        if (has(Group)) count.value = words.u64();
        count.id = optional(words, CounterId);
        optional(words, LostCount);
        if (counts != nullptr) counts->push_back(count);
    }
}

Damage bad_sample(const PerfFile& file, std::uint64_t offset) {
    return file.damage(Damage::Kind::Page, offset,
                       "a sample is too short, or of no event that the file describes; it is skipped");
}

std::uint64_t time_of(const PerfFile& file, const RawRecord& record) {
    if (record.type != Sample) {
        Fields fields;
        read_fields(file, record, fields);
        return fields.time.value_or(0);
    }
    const PerfEvent* event = file.starts_alike ? file.events.data() : event_of(file, record);
    const std::uint64_t type = event == nullptr ? 0 : event->sample_type;
    Words words{record.body, file.order};
    if ((type & Identifier) != 0) words.take(8);
    if ((type & Ip) != 0) words.take(8);
    if ((type & Tid) != 0) words.take(8);
    return (type & Time) != 0 ? words.u64() : 0;
}

bool read_fields(const PerfFile& file, const RawRecord& record, Fields& fields) {
    fields.event = nullptr;
    fields.id.reset();
    fields.time.reset();
    fields.period.reset();
    fields.cpu.reset();
    fields.pid = fields.tid = -1;
    fields.ip = fields.address = 0;
    fields.counts = {};
    fields.call_chain = {};
    fields.raw = {};
    const bool is_sample = record.type == Sample;
    if (!is_sample && (file.events.empty() || !file.events[0].stamps_all)) return true;
    fields.event = event_of(file, record);
    if (fields.event == nullptr) return !is_sample;
    std::uint64_t type = fields.event->sample_type;
    Words words{record.body, file.order};
    if (!is_sample) {
        type &= Tid | Time | Id | StreamId | Cpu | Identifier;
        if (size_of(type) > record.body.size()) return true;
        words.take(record.body.size() - size_of(type));
    }
    const auto has = [&](SampleField field) { return (type & field) != 0; };
    if (has(Identifier) && is_sample) fields.id = words.u64();
    if (has(Ip)) fields.ip = words.u64();
    if (has(Tid)) {
        fields.pid = static_cast<std::int32_t>(words.u32());
        fields.tid = static_cast<std::int32_t>(words.u32());
    }
    if (has(Time)) fields.time = words.u64();
    if (has(Address)) fields.address = words.u64();
    if (has(Id)) fields.id = words.u64();
    if (has(StreamId)) words.u64();
    if (has(Cpu)) {
        if (const std::uint32_t cpu = words.u32(); cpu != UINT32_MAX) fields.cpu = cpu;
        words.u32();
    }
    if (fields.event->fixed_period != 0) fields.period = fields.event->fixed_period;
    if (has(Period)) fields.period = words.u64();
    if (has(Counts)) {
        const Bytes start = words.rest();
        Words rest = words;
        read_counts(rest, fields.event->read_format, nullptr);
        words = rest;
        fields.counts = start.first(start.size() - words.rest().size());
    }
    if (has(CallChain)) fields.call_chain = words.items(words.u64(), 8);
    if (has(Raw)) fields.raw = words.take(words.u32());
    return !words.is_short();
}

}  // namespace traceevt::perf
