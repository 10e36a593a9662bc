// Which format goes where, and what each cannot hold.
#include "export/export.hpp"

#include <fmt/core.h>

#include <traceevt/export.hpp>

#include "base/escape.hpp"
#include "base/strings.hpp"
#include "stream/destination.hpp"
#include "stream/job.hpp"

namespace traceevt {
namespace {

ExportFormat format_by_suffix(const std::filesystem::path& path) {
    const std::string name = lower_case(path.string());
    if (name.ends_with(".csv")) return ExportFormat::Csv;
    const bool is_perfetto = name.ends_with(".pftrace") || name.ends_with(".perfetto-trace");
    return is_perfetto ? ExportFormat::Perfetto : ExportFormat::JsonLines;
}

/// A row ends in a plain newline there, and one inside a cell must not look like that.
std::string rows_for_terminal(std::string_view rows) {
    TextBuffer shown;
    bool in_quotes = false;
    for (const char c : rows) {
        in_quotes = in_quotes != (c == '"');
        if (in_quotes) {
            append_on_one_line(shown, {&c, 1});
        } else if (c != '\r') {
            shown.push(c);
        }
    }
    return for_terminal(shown.view());
}

void note_what_csv_lacks(const Job& job, const CsvSummary& summary) {
    if (summary.losses.gaps != 0) {
        job.notice(
            fmt::format("events were lost (gaps: {}, events: {}), which CSV cannot show; --format jsonl says where",
                        summary.losses.gaps, lost_text(summary.losses)));
    }
    if (summary.left_out != 0) {
        job.notice(
            fmt::format("{} records of other types, such as stacks, are not in this table; -o FOLDER/ keeps them",
                        summary.left_out));
    }
}

void note_what_perfetto_changes(const Job& job) {
    const std::vector<Lane>& lanes = job.plan().lanes;
    if (std::ranges::any_of(lanes, [](const Lane& lane) { return lane.unit() == TimeUnit::Ticks; }))
        job.notice("the clock counts ticks, which Perfetto will show as nanoseconds; --ts2secs converts them");
    if (std::ranges::any_of(lanes, [](const Lane& lane) { return lane.cpu >= kPerfettoCpus; })) {
        job.notice(
            "Perfetto takes CPUs up to 1,023: the events of higher ones are on CPU 0, with a field `cpu`, and make no "
            "tracks");
    }
    if (!lanes.empty() && std::ranges::none_of(lanes, [](const Lane& lane) { return lane.cpu.has_value(); }))
        job.notice("the input does not tell the CPU of its events, and Perfetto needs one: they are on CPU 0");
}

/// For CSV, `types` has one at most.
void write_whole(const Job& job, ExportFormat format, const std::set<std::uint16_t>& types, const Sink& sink) {
    if (format == ExportFormat::JsonLines) return export_json_lines(job.plan(), sink, job.run());
    if (format == ExportFormat::Perfetto) {
        job.capture().require_times("Perfetto");
        return export_perfetto(job.plan(), sink, job.run());
    }
    const auto type = types.empty() ? std::nullopt : std::optional{*types.begin()};
    note_what_csv_lacks(job, export_csv_table(job.plan(), type, sink, job.run()));
}

void finish_export(Job& job, ExportFormat format) {
    if (std::ranges::any_of(job.plan().groups,
                            [](const Plan::Group& group) { return group.instance->text.has_value(); }))
        job.notice(job.capture().name +
                   " holds a latency tracer's text, which is not exported; `traceevt report` prints it");
    if (format == ExportFormat::Perfetto) note_what_perfetto_changes(job);
    job.note_what_samples_lack();
    job.finish();
}

}  // namespace

void export_events(const Trace& trace, const Selection& selection, const ExportOptions& options, const Sink& sink) {
    const ExportFormat format = options.format.value_or(ExportFormat::JsonLines);
    const bool is_csv = format == ExportFormat::Csv;
    if (format == ExportFormat::Perfetto && options.for_terminal)
        throw Error("Perfetto's format is binary: name a file with -o, or redirect the output");
    Job job{trace, selection, {.live_pages = !is_csv}};
    const std::set<std::uint16_t> types = is_csv ? csv_types(job.plan()) : std::set<std::uint16_t>{};
    if (types.size() > 1) {
        const EventType* example = trace.catalog().find(*types.rbegin());
        throw Error(
            fmt::format("a CSV table holds one event type, and there are several: choose one with -F {}, or write "
                        "a file for each with -o FOLDER",
                        example == nullptr ? "EVENT" : shell_quoted(example->name())));
    }
    const auto show = [&](std::string_view text) { sink(is_csv ? rows_for_terminal(text) : for_terminal(text)); };
    write_whole(job, format, types, options.for_terminal ? Sink{show} : sink);
    finish_export(job, format);
}

void export_events(const Trace& trace, const Selection& selection, const ExportOptions& options,
                   const OutputFile& file) {
    std::error_code ignored;
    const bool names_folder = file.path.string().ends_with('/') || std::filesystem::is_directory(file.path, ignored);
    if (!names_folder) {
        refuse_foreign_suffix(file.path, options.format ? "" : "dat data pb proto",
                              "it writes .jsonl, .csv and .pftrace, and `traceevt cut` writes a trace.dat");
    }
    const ExportFormat format = options.format.value_or(format_by_suffix(file.path));
    const bool is_csv = format == ExportFormat::Csv;
    Job job{trace, selection, {.live_pages = !is_csv}};
    const FileRules rules = rules_for(file, job.capture());
    const std::set<std::uint16_t> types = is_csv && !names_folder ? csv_types(job.plan()) : std::set<std::uint16_t>{};
    if (is_csv && (names_folder || types.size() > 1)) {
        const CsvSummary summary = export_csv_folder(job.plan(), file.path, rules, job.run());
        if (!names_folder)
            job.notice(fmt::format("wrote {} tables, one for each event type, into the folder {}", summary.files,
                                   file.path.string()));
        note_what_csv_lacks(job, summary);
    } else {
        PendingFile pending{file.path, replacing_if_empty(rules, file.path)};
        write_whole(job, format, types, [&](std::string_view bytes) { pending.append(bytes); });
        pending.commit();
    }
    finish_export(job, format);
}

}  // namespace traceevt
