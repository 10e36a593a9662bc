#include "base/escape.hpp"
#include "export/export.hpp"
#include "output_files.hpp"
#include "session.hpp"

namespace traceevt::tool {
namespace {

class ExportRun {
public:
    explicit ExportRun(Session& session) : session_(&session) {}

    void run() {
        if (has_file() && !names_folder()) {
            refuse_foreign_suffix(*output, format.empty() ? "dat data pb proto" : "",
                                  "it writes .jsonl, .csv and .pftrace, and `traceevt cut` writes a trace.dat");
        }
        if (format.empty()) format = format_by_ending();
        if (format == "perfetto" && !has_file() && session_->console.output_is_terminal()) {
            throw Error("Perfetto's format is binary: name a file with -o, or redirect the output");
        }
        const Capture& capture = session_->open({.live = !has_file() && format != "csv"});
        rules_ = rules_for_output(capture, force);
        const Plan plan = session_->plan();
        const RunOptions options = session_->run_options(plan.stored_size());
        if (has_file()) session_->console.allow_progress();
        if (format == "csv") {
            write_csv(plan, options);
        } else {
            write_output([&](const Sink& sink) {
                format == "jsonl" ? export_json_lines(plan, sink, options) : export_perfetto(plan, sink, options);
            });
        }
        note_limits(plan, capture);
    }

    std::string format;
    std::optional<std::string> output;
    bool force = false;

private:
    [[nodiscard]] bool has_file() const { return output && *output != "-"; }

    [[nodiscard]] bool names_folder() const {
        std::error_code ignored;
        return has_file() && (output->ends_with('/') || std::filesystem::is_directory(*output, ignored));
    }

    /// A row ends in a plain newline there, and one inside a cell must not look like that.
    void print_rows_on_terminal(std::string_view rows) {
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
        session_->print(shown.view());
    }

    [[nodiscard]] std::string format_by_ending() const {
        const std::string name = lower_case(output.value_or(""));
        if (name.ends_with(".csv")) return "csv";
        return name.ends_with(".pftrace") || name.ends_with(".perfetto-trace") ? "perfetto" : "jsonl";
    }

    void write_output(const std::function<void(const Sink&)>& write) {
        if (has_file()) {
            PendingFile file{*output, replacing_if_empty(rules_, *output)};
            write([&](std::string_view bytes) { file.append(bytes); });
            file.commit();
        } else if (format == "csv" && session_->console.output_is_terminal()) {
            write([&](std::string_view rows) { print_rows_on_terminal(rows); });
        } else {
            write(session_->sink());
        }
    }

    void write_csv(const Plan& plan, const RunOptions& options) {
        const bool names_folder = this->names_folder();
        const std::set<std::uint16_t> types = names_folder ? std::set<std::uint16_t>{} : csv_types(plan);
        CsvSummary summary;
        if (!names_folder && types.size() <= 1) {
            const auto type = types.empty() ? std::nullopt : std::optional{*types.begin()};
            write_output([&](const Sink& sink) { summary = export_csv_table(plan, type, sink, options); });
        } else if (has_file()) {
            summary = export_csv_folder(plan, *output, rules_, options);
            if (!names_folder)
                session_->notice(fmt::format("wrote {} tables, one for each event type, into the folder {}",
                                             summary.files, *output));
        } else {
            const EventType* example = plan.captures[0]->catalog.find(*types.rbegin());
            throw Error(
                fmt::format("a CSV table holds one event type, and there are several: choose one with -F {}, or write "
                            "a file for each with -o FOLDER",
                            example == nullptr ? "EVENT" : shell_quoted(example->name())));
        }
        if (summary.losses.gaps != 0) {
            session_->notice(
                fmt::format("events were lost (gaps: {}, events: {}), which CSV cannot show; --format jsonl says where",
                            summary.losses.gaps, summary.losses.lost_text()));
        }
        if (summary.left_out != 0) {
            session_->notice(
                fmt::format("{} records of other types, such as stacks, are not in this table; -o FOLDER/ keeps them",
                            summary.left_out));
        }
    }

    void note_limits(const Plan& plan, const Capture& capture) {
        if (std::ranges::any_of(plan.groups,
                                [](const Plan::Group& group) { return group.instance->text.has_value(); })) {
            session_->notice(capture.name +
                             " holds a latency tracer's text, which is not exported; `traceevt report` prints it");
        }
        if (format != "perfetto") return;
        if (std::ranges::any_of(plan.lanes, [](const Lane& lane) { return lane.unit() == TimeUnit::Ticks; })) {
            session_->notice(
                "the clock counts ticks, which Perfetto will show as nanoseconds; --ts2secs converts them");
        }
        if (std::ranges::any_of(plan.lanes, [](const Lane& lane) { return lane.cpu >= kPerfettoCpus; })) {
            session_->notice(
                "Perfetto takes CPUs up to 1,023: the events of higher ones are on CPU 0, with a field `cpu`, and make "
                "no tracks");
        }
        if (std::ranges::none_of(plan.lanes, [](const Lane& lane) { return lane.cpu.has_value(); }) &&
            !plan.lanes.empty()) {
            session_->notice(
                "the input does not tell the CPU of its events, and Perfetto needs one: they are on CPU 0");
        }
    }

    Session* session_;
    FileRules rules_;
};

}  // namespace

Command export_command(Session& session) {
    const auto job = std::make_shared<ExportRun>(session);
    Command command{
        "export",
        "Write the events as JSON Lines, CSV or a Perfetto trace",
        "traceevt export trace.dat | jq .fields\n"
        "traceevt export trace.dat --format csv -F sched_switch -o switches.csv\n"
        "traceevt export trace.dat --format csv -o tables/\n"
        "traceevt export trace.dat --format perfetto -o trace.pftrace",
        {choice_option("--format", "jsonl|csv|perfetto", "By default jsonl, unless OUT ends in .csv or .pftrace",
                       job->format),
         text_option("-o,--output", "OUT",
                     "A file in place of standard output; for CSV of several event types, a folder", job->output),
         flag("--force", "Replace files that exist", job->force)},
        [job] { job->run(); }};
    command.add(session.usual_options());
    return command;
}

}  // namespace traceevt::tool
