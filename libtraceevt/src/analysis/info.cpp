#include <fmt/core.h>

#include <traceevt/info.hpp>

#include "base/text_table.hpp"
#include "catalog/parts.hpp"
#include "input/counters.hpp"
#include "stream/job.hpp"
#include "stream/survey.hpp"

namespace traceevt {
namespace {

std::string corrections_text(const Corrections& corrections) {
    std::string text;
    const auto add = [&](bool present, const std::string& what) {
        text += !present ? "" : text.empty() ? what : ", " + what;
    };
    add(!corrections.guest_samples.empty(), "guest to host");
    add(corrections.multiplier != 0, fmt::format("tsc2nsec (* {} >> {})", corrections.multiplier, corrections.shift));
    add(corrections.date != 0, fmt::format("date ({:+} ns)", corrections.date));
    add(corrections.offset != 0, fmt::format("offset ({:+})", corrections.offset));
    return text;
}

void add_to(EventCounts& sum, const EventCounts& part) {
    sum.events += part.events;
    sum.subbuffers += part.subbuffers;
    sum.gaps += part.gaps;
    sum.uncounted_gaps += part.uncounted_gaps;
    sum.lost += part.lost;
    if (!part.span) return;
    extend(sum.span, part.span->first);
    extend(sum.span, part.span->last);
}

std::string instance_text(const Info::Instance& instance, const std::string& top_clock, const Terminal& terminal) {
    std::string text = "\n";
    if (instance.subbuffer_size) {
        const std::string name = instance.name.empty() ? "Top instance" : "Instance " + printable(instance.name);
        const std::string own_clock = instance.clock == top_clock ? "" : ", clock " + printable(instance.clock);
        text += instance.is_text ? name + ": a latency tracer's text\n"
                                 : fmt::format("{}: sub-buffers of {} bytes{}\n", name,
                                               grouped(*instance.subbuffer_size), own_clock);
    }
    if (!instance.subbuffer_size && !instance.name.empty()) text += "Instance " + printable(instance.name) + '\n';
    const bool has_subbuffers = instance.subbuffer_size && !instance.is_text;
    TextTable table{{"CPU", "first", "last", "events", "lost", has_subbuffers ? "sub-buffers" : ""}};
    for (const auto& [cpu, counts] : instance.cpus) {
        table.add({cpu_text(cpu), counts.span ? time_text(counts.span->first, instance.unit) : "-",
                   counts.span ? time_text(counts.span->last, instance.unit) : "-", grouped(counts.events),
                   lost_text(counts), has_subbuffers ? grouped(counts.subbuffers) : ""});
    }
    return text + (!table.is_empty() ? table.text(terminal) : instance.is_text ? "" : "No events.\n");
}

std::string times_text(const TextFacts& text) {
    if (!text.has_times) return "? (not printed)";
    if (!text.precision) return "in ticks";
    return "to " + round_duration(*text.precision, TimeUnit::Nanoseconds) +
           (text.counts_from_start ? ", from the start of the trace" : "");
}

/// That of the instances with data.
TimeUnit unit_of_total(const Info& info) {
    const auto counts_ticks = [](const Info::Instance& one) {
        return !one.cpus.empty() && one.unit == TimeUnit::Ticks;
    };
    return std::ranges::any_of(info.instances, counts_ticks) ? TimeUnit::Ticks : TimeUnit::Nanoseconds;
}

}  // namespace

Info info(const Trace& trace, const Selection& selection) {
    Job job{trace, selection};
    const Plan& plan = job.plan();
    const Capture& capture = job.capture();
    const Capture& stored = capture.as_stored();
    Info result{.file = capture.name,
                .format = std::string{stored.format_name()},
                .version = stored.version == 0 ? std::nullopt : std::optional{stored.version},
                .compression = std::string{name(stored.compression)},
                .abi = stored.catalog.abi(),
                .kernel = parts_of(stored.catalog).uname,
                .recorder = stored.recorder_version,
                .clock = stored.instances[0].clock,
                .unit = capture.unit(),
                .corrections = corrections_text(capture.corrections),
                .cpu_count = stored.cpu_count,
                .formats = recorded_types(stored.catalog).size(),
                .sampling = sampling_of(capture),
                .text = capture.text_facts};
    for (const Plan::Group& group : plan.groups) {
        const Instance& instance = *group.instance;
        result.instances.push_back({instance.name, instance.clock, capture.unit(instance),
                                    stored.has_subbuffers() ? std::optional{instance.layout.size} : std::nullopt,
                                    instance.text.has_value() || &stored != &capture});
    }
    std::vector<EventCounts> counts = count_by_lane(plan.with({.fields = false}), job.run());
    for (std::size_t i = 0; i < counts.size(); ++i) {
        if (!capture.has_times()) counts[i].span.reset();
        const Lane& lane = plan.lanes[i];
        add_to(result.total, counts[i]);
        if (lane.has_subbuffers() || counts[i].events + counts[i].gaps != 0)
            result.instances[lane.group].cpus.push_back({lane.cpu, counts[i]});
    }
    if (plan.mixes_units()) result.total.span.reset();
    job.finish();
    return result;
}

std::string to_text(const Info& info, const Terminal& terminal) {
    std::string text;
    const auto line = [&](std::string_view label, const std::string& value) {
        if (!value.empty()) text += fmt::format("{:<13}{}\n", label, printable(value));
    };
    const auto or_unknown = [](const std::string& value) { return value.empty() ? "? (not recorded)" : value; };
    const Sampling sampling = info.sampling.value_or(Sampling{});
    std::string format = info.format;
    if (info.version) format += fmt::format(", version {}", *info.version);
    if (sampling.is_pipe_form) format += ", pipe form";
    if (info.text && !info.version) format += ", as from " + info.text->layout;
    line("File:", info.file);
    line("Format:", format);
    if (info.text) line("Times:", times_text(*info.text));
    if (!info.text || info.version) {
        line("Compression:", info.compression);
        line("Byte order:", info.abi.order == ByteOrder::Big ? "big-endian" : "little-endian");
        if (!info.sampling) line("Word size:", fmt::format("{} bits", 8 * info.abi.long_size));
    }
    line("Kernel:", or_unknown(info.kernel));
    line("Recorder:", info.recorder);
    if (!info.sampling)
        line("Clock:", or_unknown(info.clock) + (info.unit == TimeUnit::Ticks ? " (counts ticks)" : ""));
    line("Corrections:", info.corrections);
    line("CPUs:", std::to_string(info.cpu_count));
    line("Formats:", grouped(info.formats));
    for (std::size_t i = 0; i < sampling.opened.size(); ++i) line(i == 0 ? "Opened:" : "", sampling.opened[i]);
    const std::optional<TimeSpan>& span = info.total.span;
    line("Events:", grouped(info.total.events) +
                        (span ? " in " + short_duration(span->last - span->first, unit_of_total(info)) : ""));
    line("Lost:", lost_text(info.total));
    if (info.text)
        line("Unread:", grouped(info.text->unread_lines) + (info.text->unread_lines == 1 ? " line" : " lines"));
    if (sampling.hardware_trace_bytes != 0)
        line("Skipped:",
             grouped(sampling.hardware_trace_bytes) + " bytes of hardware trace (AUX data), which is not decoded");
    for (const Info::Instance& instance : info.instances) text += instance_text(instance, info.clock, terminal);
    return text;
}

}  // namespace traceevt
