#include "analysis/info.hpp"

#include <fmt/core.h>

#include "base/escape.hpp"
#include "catalog/parts.hpp"
#include "input/perf/records.hpp"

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

std::string instance_text(const Info& info, std::uint32_t group, const Terminal& terminal) {
    const Instance& instance = *info.plan->groups[group].instance;
    const bool has_pages = !info.capture().perf;
    std::string text = "\n";
    if (has_pages) {
        const std::string name = instance.name.empty() ? "Top instance" : "Instance " + printable(instance.name);
        const std::string own_clock =
            instance.clock == info.capture().instances[0].clock ? "" : ", clock " + printable(instance.clock);
        text += instance.text
                    ? name + ": a latency tracer's text, which `report` prints\n"
                    : fmt::format("{}: sub-buffers of {} bytes{}\n", name, grouped(instance.layout.size), own_clock);
    }
    TextTable table{{"CPU", "first", "last", "events", "lost", has_pages ? "sub-buffers" : ""}};
    for (std::size_t i = 0; i < info.lanes.size(); ++i) {
        const Lane& lane = info.plan->lanes[i];
        const LaneTotals& totals = info.lanes[i];
        if (lane.group != group || (!has_pages && totals.events + totals.gaps == 0)) continue;
        table.add({cpu_text(lane.cpu), totals.span ? time_text(totals.span->first, lane.unit()) : "-",
                   totals.span ? time_text(totals.span->last, lane.unit()) : "-", grouped(totals.events),
                   totals.lost_text(), has_pages ? grouped(totals.pages) : ""});
    }
    return text + (!table.is_empty() ? table.text(terminal) : instance.text ? "" : "No events.\n");
}

}  // namespace

std::string_view kind_name(const Capture& capture) {
    return std::array{"trace.dat", "tracefs", "pages", "perf.data"}.at(static_cast<std::size_t>(capture.kind));
}

LaneTotals Info::total() const {
    LaneTotals sum;
    for (const LaneTotals& lane : lanes) {
        sum = {sum.span,
               sum.events + lane.events,
               sum.pages + lane.pages,
               sum.gaps + lane.gaps,
               sum.uncounted_gaps + lane.uncounted_gaps,
               sum.lost + lane.lost};
        if (!lane.span) continue;
        extend(sum.span, lane.span->first);
        extend(sum.span, lane.span->last);
    }
    return sum;
}

Info gather_info(const Plan& plan, const RunOptions& run) {
    Info info{&plan, lane_totals(plan, run)};
    if (!info.capture().perf) return info;
    perf::RecordReader reader{*info.capture().perf, [](const Damage& /*reported_above*/) {}, false};
    while (const perf::RawRecord* record = reader.next()) {
        if (record->type == perf::HardwareTrace) info.hardware_trace += record->trailing_size;
    }
    return info;
}

std::string info_text(const Info& info, const Terminal& terminal) {
    const Capture& capture = info.capture();
    std::string text;
    const auto line = [&](std::string_view label, const std::string& value) {
        if (!value.empty()) text += fmt::format("{:<13}{}\n", label, printable(value));
    };
    const auto or_unknown = [](const std::string& value) { return value.empty() ? "? (not recorded)" : value; };
    const LaneTotals total = info.total();
    std::string format{kind_name(capture)};
    if (capture.version != 0) format += fmt::format(", version {}", capture.version);
    if (capture.perf && capture.perf->is_pipe_form) format += ", pipe form";
    line("File:", capture.name);
    line("Format:", format);
    line("Compression:", std::string{name(capture.compression)});
    line("Byte order:", capture.catalog.abi().order == ByteOrder::Big ? "big-endian" : "little-endian");
    if (!capture.perf) line("Word size:", fmt::format("{} bits", 8 * capture.catalog.abi().long_size));
    line("Kernel:", or_unknown(capture.catalog.parts().uname));
    line("Recorder:", capture.recorder_version);
    if (!capture.perf)
        line("Clock:",
             or_unknown(capture.instances[0].clock) + (capture.unit() == TimeUnit::Ticks ? " (counts ticks)" : ""));
    line("Corrections:", corrections_text(capture.corrections));
    line("CPUs:", std::to_string(capture.cpu_count));
    line("Formats:", grouped(recorded_types(capture.catalog).size()));
    for (std::size_t i = 0; capture.perf && i < capture.perf->events.size(); ++i)
        line(i == 0 ? "Opened:" : "", capture.perf->events[i].name);
    line("Events:",
         grouped(total.events) +
             (total.span ? " in " + short_duration(total.span->last - total.span->first, info.plan->unit()) : ""));
    line("Lost:", total.lost_text());
    if (info.hardware_trace != 0)
        line("Skipped:", grouped(info.hardware_trace) + " bytes of hardware trace (AUX data), which is not decoded");
    for (std::uint32_t group = 0; group < info.plan->groups.size(); ++group)
        text += instance_text(info, group, terminal);
    return text;
}

}  // namespace traceevt
