#include "analysis/explain.hpp"

#include <fmt/core.h>

#include "base/table.hpp"
#include "print/stand_ins.hpp"
#include "stream/sample.hpp"

namespace traceevt {
namespace {

std::vector<TimeStep> steps_in(const kbuf::SubBuffer& page, const std::byte* payload) {
    std::vector<TimeStep> steps;
    const auto add = [&](TimeStep::Kind kind, std::uint64_t time, std::uint32_t offset) {
        const auto change = static_cast<std::int64_t>(time - (steps.empty() ? 0 : steps.back().time));
        if (kind == TimeStep::Kind::Deltas && steps.back().kind == kind) {
            steps.back() = {kind, steps.back().change + change, time, steps.back().offset, steps.back().count + 1};
        } else {
            steps.push_back({kind, change, time, offset, offset == 0 ? 0U : 1U});
        }
    };
    add(TimeStep::Kind::Base, page.base_timestamp(), 0);
    for (const kbuf::Record& record : page.raw()) {
        if (record.kind() == kbuf::Kind::TimeStamp) {
            add(TimeStep::Kind::TimeStamp, record.type() == 31 ? record.delta() : record.timestamp(), record.offset());
            if (record.timestamp() != steps.back().time)
                add(TimeStep::Kind::TopBits, record.timestamp(), record.offset());
        } else if (record.kind() != kbuf::Kind::Data) {
            add(record.kind() == kbuf::Kind::Padding ? TimeStep::Kind::Discarded : TimeStep::Kind::TimeExtend,
                record.timestamp(), record.offset());
        } else {
            add(record.payload().data() == payload ? TimeStep::Kind::OwnDelta : TimeStep::Kind::Deltas,
                record.timestamp(), record.offset());
            if (record.payload().data() == payload) break;
        }
    }
    return steps;
}

Explanation explanation_of(const Record& record, const Load& load, const Lane& lane) {
    Explanation result{lane.instance->name,
                       lane.cpu,
                       lane.capture->catalog.find(record.type),
                       {record.payload().begin(), record.payload().end()}};
    if (lane.has_samples()) {
        const SampleHeader& sample = SampleHeader::of(record);
        result.file_offset = sample.offset;
        result.steps.push_back(
            {.kind = TimeStep::Kind::Sample, .change = static_cast<std::int64_t>(sample.time), .time = sample.time});
    } else {
        const Bytes page = page_of(load, lane.instance->layout, record);
        const std::uint64_t offset = load.bytes.size() - page.size();
        if (lane.stretch->is_compressed()) result.offset_in_chunk = offset;
        result.file_offset = lane.stretch->file_offset(load.address, offset);
        result.steps = steps_in({page, lane.instance->layout}, record.data);
    }
    result.timestamp = lane.capture->corrections.apply(result.steps.back().time, lane.cpu, &result.steps);
    return result;
}

std::string words_for(const TimeStep& step, const Corrections& corrections) {
    switch (step.kind) {
        case TimeStep::Kind::Base: return "base of the sub-buffer";
        case TimeStep::Kind::Deltas:
            return step.count == 1 ? "delta of 1 event" : fmt::format("deltas of {} events", step.count);
        case TimeStep::Kind::TimeExtend: return "time extend";
        case TimeStep::Kind::TimeStamp: return "absolute time stamp";
        case TimeStep::Kind::TopBits: return "its top 5 bits, restored";
        case TimeStep::Kind::Discarded: return step.change == 0 ? "discarded event, no time" : "discarded event";
        case TimeStep::Kind::OwnDelta: return "the record's own delta";
        case TimeStep::Kind::Sample: return "the sample's own time";
        case TimeStep::Kind::GuestShift: return "guest shift to the host's clock";
        case TimeStep::Kind::ToNanoseconds:
            return corrections.ticks_per_second != 0
                       ? "--ts2secs"
                       : fmt::format("tsc2nsec: * {} >> {}", corrections.multiplier, corrections.shift);
        case TimeStep::Kind::Date: return "date offset";
        case TimeStep::Kind::Offset: return "offset in the file";
        case TimeStep::Kind::AskedOffset: return "--ts-offset";
    }
    return {};
}

}  // namespace

std::string_view name(TimeStep::Kind kind) noexcept {
    constexpr std::array<std::string_view, 13> kNames{
        "base",   "deltas",      "time_extend", "time_stamp", "top_bits", "discarded",   "own_delta",
        "sample", "guest_shift", "tsc2nsec",    "date",       "offset",   "asked_offset"};
    return kNames[static_cast<std::size_t>(kind)];
}

std::optional<Explanation> explain_nearest(const Plan& plan, std::uint64_t time, const DamageHandler& on_damage) {
    std::optional<Explanation> best;
    const auto distance = [&](std::uint64_t other) { return std::max(other, time) - std::min(other, time); };
    Loader loader{plan};
    const auto scan = [&](Feed& feed) {
        bool saw_earlier = false;
        feed.for_each(loader, [&](const Load& load, std::span<Record> records) {
            std::ranges::for_each(load.damage, on_damage);
            const Record* nearest = nullptr;
            for (const Record& record : records) {
                if (record.has(Record::Loss)) continue;
                saw_earlier = saw_earlier || record.time <= time;
                if (nearest == nullptr || distance(record.time) < distance(nearest->time)) nearest = &record;
            }
            if (nearest != nullptr && (!best || distance(nearest->time) < distance(best->timestamp))) {
                best = explanation_of(*nearest, load, plan.lanes[nearest->lane]);
            }
            return nearest == nullptr || records.back().time < time;
        });
        return saw_earlier;
    };
    const std::vector<std::unique_ptr<Feed>> feeds = make_feeds(plan);
    for (std::size_t i = 0; i < feeds.size(); ++i) {
        feeds[i]->seek(std::clamp(time, plan.from, std::max(plan.from, plan.to)), loader);
        // A filter can leave nothing near the time, and the nearest record may then lie far before it.
        if (!scan(*feeds[i]) && !plan.filters[0].keeps_all() && !plan.lanes[i].has_samples())
            scan(*make_page_feed(plan, i));
    }
    return best;
}

std::string explanation_text(const Explanation& explanation, const Capture& capture) {
    const Instance& instance = *std::ranges::find(capture.instances, explanation.instance, &Instance::name);
    const TimeUnit unit = capture.unit(instance);
    TextBuffer body;
    if (explanation.type != nullptr) {
        Environment environment{capture.catalog, Dialect::TraceCmd, unit};
        Context context{explanation.payload, instance.layout.order, explanation.timestamp};
        compile_event(environment, *explanation.type, Style::TraceCmd).write(context, body);
    }
    std::string text = fmt::format(
        "{}CPU {}, {}: {}\n", instance.name.empty() ? "" : instance.name + ": ", cpu_text(explanation.cpu),
        explanation.type == nullptr ? "?" : explanation.type->name(), body.view().substr(0, body.view().find('\n')));
    const std::string place =
        explanation.offset_in_chunk ? fmt::format("+{:#x} in the chunk at ", *explanation.offset_in_chunk) : "";
    text += fmt::format("Its {} is at {}offset {:#x} of the file.\n\n", capture.perf ? "sample" : "sub-buffer", place,
                        explanation.file_offset);

    Table table{{"offset", "step<", "change", "time"}};
    TimeUnit step_unit =
        counts_nanoseconds(instance.clock) && !capture.corrections.gives_nanoseconds() ? unit : TimeUnit::Ticks;
    for (const TimeStep& step : explanation.steps) {
        if (step.kind == TimeStep::Kind::ToNanoseconds) step_unit = unit;
        table.add({step.offset == 0 ? "" : fmt::format("{:#06x}", step.offset), words_for(step, capture.corrections),
                   &step == explanation.steps.data() ? "" : fmt::format("{:+}", step.change),
                   time_text(step.time, step_unit)});
    }
    return text + table.text({.width = SIZE_MAX}) +
           fmt::format("\n`report -t` prints {}\n", time_text(explanation.timestamp, unit));
}

}  // namespace traceevt
