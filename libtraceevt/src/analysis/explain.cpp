
#include <fmt/core.h>

#include "base/escape.hpp"
#include "base/text_table.hpp"
#include "print/stand_ins.hpp"
#include "stream/environments.hpp"
#include "stream/job.hpp"
#include "stream/sample.hpp"
#include "stream/subbuffer_walk.hpp"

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

/// The sum as the kernel's readers take it.
std::uint64_t kernel_time(const std::vector<TimeStep>& steps) {
    std::uint64_t left_out = 0;
    for (const TimeStep& step : steps) {
        if (step.kind == TimeStep::Kind::Discarded) left_out += static_cast<std::uint64_t>(step.change);
        if (step.kind == TimeStep::Kind::TimeStamp) left_out = 0;
    }
    return steps.back().time - left_out;
}

std::string remarks_on(const Explanation& explanation) {
    const TimeUnit unit = explanation.unit;
    std::string text;
    if (explanation.kernel_timestamp) {
        const auto last_raw = std::ranges::find(explanation.steps, TimeStep::Kind::OwnDelta, &TimeStep::kind);
        const bool by_discards = last_raw->time != *explanation.kernel_timestamp;
        const bool by_corrections = last_raw->time != explanation.timestamp;
        text += fmt::format("The kernel's own `trace` file would print {}: it {}{}{}.\n",
                            time_text(*explanation.kernel_timestamp, last_raw->unit),
                            by_discards ? "leaves out the deltas of discarded events" : "",
                            by_discards && by_corrections ? " and " : "", by_corrections ? "knows no corrections" : "");
    }
    // A time that is copied from a report is rounded to microseconds.
    const std::int64_t near = unit == TimeUnit::Ticks ? 0 : kMicrosecond;
    if (explanation.distance > near || explanation.distance < -near) {
        text += fmt::format("No record is at the time asked for. This is the nearest, {} {} it.\n",
                            duration_text(std::abs(explanation.distance), unit),
                            explanation.distance > 0 ? "after" : "before");
    }
    return text;
}

Explanation explanation_of(const Record& record, const LoadedBlock& load, const Lane& lane) {
    Explanation result{lane.instance->name,
                       lane.cpu,
                       lane.capture->catalog.find(record.type),
                       {record.payload().begin(), record.payload().end()}};
    if (const SamplePart* sample = sample_of(record, lane)) {
        result.file_offset = sample->offset;
        result.steps.push_back(
            {.kind = TimeStep::Kind::Sample, .change = static_cast<std::int64_t>(sample->time), .time = sample->time});
    } else {
        const Bytes page = page_of(load, lane.instance->layout, record);
        const std::size_t offset = load.bytes.size() - page.size();
        if (lane.data->is_compressed()) result.offset_in_chunk = offset;
        result.file_offset = lane.data->file_offset(load.address, offset);
        result.steps = steps_in({page, lane.instance->layout}, record.data);
        result.kernel_timestamp = kernel_time(result.steps);
    }
    result.timestamp = lane.capture->corrections.apply(result.steps.back().time, lane.cpu, &result.steps);
    if (result.kernel_timestamp == result.timestamp) result.kernel_timestamp.reset();
    return result;
}

/// Of a stack, its heading.
std::string_view first_line(std::string_view body, const EventType* type) {
    return type != nullptr && is_stack(*type) ? body.substr(0, body.find('\n'))
                                              : body.substr(0, body.find_last_not_of('\n') + 1);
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

void add_words(Explanation& explanation, const Capture& capture) {
    const Instance& instance = *std::ranges::find(capture.instances, explanation.instance, &Instance::name);
    explanation.unit = capture.unit(instance);
    const bool is_raw_in_nanoseconds = counts_nanoseconds(instance.clock) && !capture.corrections.gives_nanoseconds();
    TimeUnit step_unit = is_raw_in_nanoseconds ? explanation.unit : TimeUnit::Ticks;
    for (TimeStep& step : explanation.steps) {
        if (step.kind == TimeStep::Kind::ToNanoseconds) step_unit = explanation.unit;
        step.unit = step_unit;
        step.description = words_for(step, capture.corrections);
    }
    if (explanation.type == nullptr) return;
    Environment environment = environment_of(capture, instance, Dialect::TraceCmd);
    Context context{explanation.payload, instance.layout.order, explanation.timestamp};
    TextBuffer body;
    compile_event(environment, *explanation.type, Style::TraceCmd).write(context, body);
    explanation.text = first_line(body.view(), explanation.type);
}

std::optional<Explanation> explain_nearest(const Plan& plan, std::uint64_t time, const DamageHandler& on_damage) {
    std::optional<Explanation> best;
    const auto distance = [&](std::uint64_t other) { return std::max(other, time) - std::min(other, time); };
    Loader loader{plan};
    const auto scan = [&](Feed& feed, bool is_in_order) {
        bool saw_earlier = false;
        int late_blocks = 0;
        feed.for_each(loader, [&](const LoadedBlock& load, std::span<Record> records) {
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
            // One block can be late by a wrong time.
            if (nearest != nullptr) late_blocks = records.back().time < time ? 0 : late_blocks + 1;
            return !is_in_order || late_blocks < 2;
        });
        return saw_earlier;
    };
    const std::vector<std::unique_ptr<Feed>> feeds = make_feeds(plan);
    for (std::size_t i = 0; i < feeds.size(); ++i) {
        const bool is_in_order = feeds[i]->seek(std::clamp(time, plan.from, std::max(plan.from, plan.to)), loader);
        // A filter can leave nothing near the time, and the nearest record may then lie far before it.
        if (!scan(*feeds[i], is_in_order) && is_in_order && !plan.keeps_all()) scan(*make_feed(plan, i), true);
    }
    if (best)
        best->distance =
            static_cast<std::int64_t>(std::clamp<Int128>(Int128{best->timestamp} - time, -INT64_MAX, INT64_MAX));
    return best;
}

}  // namespace

std::string_view name(TimeStep::Kind kind) noexcept {
    constexpr std::array<std::string_view, 13> kNames{
        "base",   "deltas",      "time_extend", "time_stamp", "top_bits", "discarded",   "own_delta",
        "sample", "guest_shift", "tsc2nsec",    "date",       "offset",   "asked_offset"};
    return kNames[static_cast<std::size_t>(kind)];
}

std::optional<Explanation> Trace::explain(std::uint64_t time, const Selection& selection) const {
    const Job job{*this, selection};
    // A line's time is all that a text has.
    if (job.capture().text_facts) require_subbuffers(job.capture());
    std::optional<Explanation> nearest = explain_nearest(job.plan(), time, job.run().on_damage);
    if (nearest) add_words(*nearest, job.capture());
    return nearest;
}

std::string to_text(const Explanation& explanation) {
    std::string text =
        fmt::format("{}CPU {}, {}: {}\n", explanation.instance.empty() ? "" : explanation.instance + ": ",
                    cpu_text(explanation.cpu), explanation.type == nullptr ? "?" : explanation.type->name(),
                    printable(explanation.text));
    const bool is_sample = std::ranges::count(explanation.steps, TimeStep::Kind::Sample, &TimeStep::kind) != 0;
    const std::string place =
        explanation.offset_in_chunk ? fmt::format("+{:#x} in the chunk at ", *explanation.offset_in_chunk) : "";
    text += fmt::format("Its {} is at {}offset {:#x} of the file.\n", is_sample ? "sample" : "sub-buffer", place,
                        explanation.file_offset);
    TextTable table{{"offset", "step<", "change", "time"}};
    for (const TimeStep& step : explanation.steps) {
        table.add({step.offset == 0 ? "" : fmt::format("{:#06x}", step.offset), step.description,
                   &step == explanation.steps.data() ? "" : fmt::format("{:+}", step.change),
                   time_text(step.time, step.unit)});
    }
    return text + remarks_on(explanation) + '\n' + table.text({.width = SIZE_MAX}) +
           fmt::format("\n`report -t` prints {}\n", time_text(explanation.timestamp, explanation.unit));
}

}  // namespace traceevt
