// What `trace-cmd report` prints in place of records.
#include "report/listings.hpp"

#include <fmt/core.h>

#include <traceevt/report.hpp>

#include "base/time_column.hpp"
#include "catalog/parts.hpp"
#include "filter/event_names.hpp"
#include "stream/job.hpp"
#include "stream/survey.hpp"

namespace traceevt {
namespace {

std::string recorded(const std::string& text, std::string_view what) {
    return text.empty() ? fmt::format(" {} was not recorded in this file\n", what) : text + '\n';
}

std::string list_byte_orders(const Capture& capture) {
    return fmt::format("file is {} endian and host is {} endian\n",
                       capture.catalog.abi().order == ByteOrder::Big ? "big" : "little",
                       std::endian::native == std::endian::big ? "big" : "little");
}

std::string list_event_names(const Capture& capture) {
    std::vector<const EventType*> types = recorded_types(capture.catalog);
    std::ranges::stable_sort(types, {}, [](const EventType* type) { return std::tie(type->system(), type->name()); });
    std::string text;
    for (const EventType* type : types) text += type->system() + ':' + type->name() + '\n';
    return text;
}

std::string list_format_texts(const Capture& capture, const std::string& expression) {
    const auto matches = type_searcher(expression);
    std::string text;
    std::string_view system;
    for (const EventType* type : recorded_types(capture.catalog)) {
        if (!matches(*type)) continue;
        if (std::exchange(system, type->system()) != type->system()) text += fmt::format("\nsystem: {}\n", system);
        text += type->text() + '\n';
    }
    if (text.empty() && !expression.empty()) throw_no_such_event(capture.catalog, expression);
    return text;
}

std::string list_cpus(const Capture& capture, bool first_events, bool last_events, bool nanoseconds) {
    const Plan plan{capture, {.instance = ""}};
    const std::vector<std::optional<TimeSpan>> spans = lane_spans(plan, !last_events && capture.has_subbuffers());
    const auto time = [&](std::uint64_t value) {
        std::array<char, 2 * TimeColumn::kRoom> text{};
        char* end = capture.unit() == TimeUnit::Ticks ? TimeColumn::write_ticks(text.data(), value)
                                                      : TimeColumn{nanoseconds}.write(text.data(), value);
        return std::string{text.data(), end};
    };
    std::string text = fmt::format("List of CPUs in {} with data:\n", capture.name);
    for (std::size_t i = 0; i < spans.size(); ++i) {
        const std::optional<TimeSpan>& span = spans[i];
        if (!span) continue;
        text += "  " + cpu_text(plan.lanes[i].cpu);
        if (first_events) text += "\tFirst event:" + time(span->first);
        if (last_events) text += "\tLast event:" + time(span->last);
        text += '\n';
    }
    return text;
}

std::string list_statistics(const Capture& capture) {
    std::string text =
        "\nKernel buffer statistics:\n"
        "  Note: \"entries\" are the entries left in the kernel ring buffer and are not\n"
        "        recorded in the trace data. They should all be zero.\n\n";
    bool any = false;
    for (const Instance& instance : capture.instances) {
        if (!instance.name.empty() && !instance.statistics.empty())
            text += fmt::format("\n\nBuffer: {}\n\n", instance.name);
        for (const auto& [cpu, statistics] : instance.statistics) text += fmt::format("CPU: {}\n{}\n", cpu, statistics);
        any = any || !instance.statistics.empty();
    }
    text += any ? "\n" : " No stats in this file\n";
    for (const CpuData& data : capture.instances[0].cpus) {
        text += fmt::format("CPU{} data recorded at offset={:#x}\n    {} bytes in size\n", cpu_text(data.cpu),
                            data.offset, data.size);
    }
    return text;
}

std::optional<std::string> listing(const Capture& capture, const std::string& prefix, const ListOptions& options) {
    if (options.byte_order) return list_byte_orders(capture);
    if (options.symbols) return capture.catalog.symbols_listing();
    if (options.strings) return capture.catalog.strings_listing();
    if (options.event_names) return list_event_names(capture);
    if (options.formats) return list_format_texts(capture, *options.formats);
    if (options.cpus || options.first_events || options.last_events)
        return list_cpus(capture, options.first_events, options.last_events, options.nanoseconds);
    if (!options.statistics && !options.uname && !options.recorder_version) return std::nullopt;
    std::string text = fmt::format("{}cpus={}\n", prefix, capture.cpu_count);
    if (options.statistics) text += list_statistics(capture);
    if (options.uname) text += recorded(parts_of(capture.catalog).uname, "uname");
    if (options.uname || options.recorder_version) text += recorded(capture.recorder_version, "version");
    return text;
}

}  // namespace

std::string file_prefix(const Capture& capture, const std::vector<const Capture*>& all) {
    const auto label = [](const Capture* file) { return std::filesystem::path{file->name}.filename().string(); };
    std::size_t width = 0;
    for (const Capture* file : all) width = std::max(width, label(file).size());
    return all.size() > 1 ? fmt::format("{:>{}}: ", label(&capture), width) : "";
}

std::optional<std::string> list(const Trace& trace, const ListOptions& options) {
    const bool reads_records = options.cpus || options.first_events || options.last_events;
    const std::vector<const Capture*>& captures =
        reads_records
            ? start_reading(trace, {.several_files = true, .live_pages = !options.last_events, .as_stored = true})
            : detail::OpenFiles::of(trace).as_stored;
    std::string text;
    for (const Capture* capture : captures) {
        const std::optional<std::string> own = listing(*capture, file_prefix(*capture, captures), options);
        if (!own) return std::nullopt;
        text += *own;
    }
    return text;
}

}  // namespace traceevt
