#include "report/line_writer.hpp"

#include <fmt/core.h>

#include "names/task_names.hpp"
#include "report/graph_folder.hpp"

namespace traceevt {

LineWriter::LineWriter(const ReportSetup& setup, NameNumbers& names)
    : setup_(&setup), options_(setup.options), names_(&names), times_(options_->nanoseconds) {
    for (const Lane& lane : setup.plan->lanes) add_lane(lane);
}

void LineWriter::add_lane(const Lane& lane) {
    using Shape = TaskColumn::Shape;
    const ReportSetup::Group& group = setup_->groups[lane.group];
    const ReportSetup::File& file = setup_->files[lane.file];
    const bool is_kernel_graph = setup_->has_kernel_graph && group.tracer == "function_graph";
    Shape shape = options_->latency_format ? Shape::Latency : Shape::TraceCmd;
    if (options_->kernel_layout) shape = is_kernel_graph ? Shape::KernelGraph : Shape::Kernel;

    std::string cpu = lane.cpu ? fmt::format(" [{:03}]", *lane.cpu) : " [???]";
    if (options_->kernel_layout || !options_->raw_fields) cpu += ' ';
    if (shape == Shape::Latency) cpu = fmt::format(" {:>3}", cpu_text(lane.cpu));
    if (is_kernel_graph) {
        const std::size_t width = std::to_string(std::max(1U, lane.capture->cpu_count) - 1).size();
        cpu = fmt::format(" {:>{}}) ", cpu_text(lane.cpu), width);
    }
    LaneText& text = lanes_.emplace_back(LaneText{
        .lane = &lane,
        .file = &file,
        .events = &events_.try_emplace(setup_->first_alike[lane.boot], *setup_, lane, *names_).first->second,
        .tasks = &tasks_
                      .try_emplace({lane.file, shape}, setup_->names->book(lane.file),
                                   TaskColumn{shape, options_->for_terminal}, setup_->files.size())
                      .first->second,
        .prefix = PaddedText{group.prefix},
        .cpu = PaddedText{cpu},
        .order = lane.order(),
        .counts_ticks = lane.unit() != TimeUnit::Nanoseconds || (lane.capture->raw_times && lane.capture->lists_clocks),
        .is_kernel_graph = is_kernel_graph,
        .has_extras =
            is_kernel_graph || lane.has_samples() || options_->boundaries || options_->debug || options_->wakeups});
    longest_prefix_ = std::max(longest_prefix_, text.prefix.size());
    text.is_plain = setup_->files.size() == 1 && !setup_->has_kernel_graph && !text.has_extras && !text.counts_ticks &&
                    !setup_->has_notes() && !file.flags.has_extra_fields();
}

void LineWriter::prepare(LoadedBlock& load) {
    if (load.count == 0) return;
    // A block's records are all of one instance.
    const LaneText& text = lanes_[load.records()[0].lane];
    const ReportSetup::File& file = *text.file;
    const auto note = [](std::atomic<bool>& flag, bool is_seen) {
        if (is_seen && !flag) flag = true;
    };
    if (load.types.may_have_any(file.function_types))
        note(setup_->has_function_records, text.events->addresses.prepare(load.records(), file));
    if (load.types.may_have_any(file.graph_types))
        note(setup_->has_graph_records, GraphFolder::prepare(load.records(), file));
}

char* LineWriter::write_head(char* at, const Line& line) {
    const Record& record = line.record;
    const LaneText& text = line.text;
    const SamplePart* sample = text.has_extras ? sample_of(record, *text.lane) : nullptr;
    at = sample != nullptr ? write_task(at, line)
                           : text.tasks->of(common::pid(record.data, text.order), line.number()).write(at);
    at = text.cpu.write<8>(at);
    const KnownFlags known = sample == nullptr ? KnownFlags::All : sample->known_flags;
    char* const flags = at;
    at = text.file->flags.write(at, record.payload());
    if (text.file->flags.is_raw()) {
        if (known == KnownFlags::None) at = write_text(flags, "-?");
    } else if (known != KnownFlags::All) {
        std::fill(flags + (known == KnownFlags::Bits ? 3 : 0), at, '?');
    }
    if (text.counts_ticks) {
        const bool is_known = text.lane->unit() != TimeUnit::Unknown;
        at = options_->kernel_layout || !is_known ? write_text(at, " ") : at;
        at = is_known ? TimeColumn::write_ticks(at, record.time) : TimeColumn::write_unknown(at);
    } else {
        at = times_.write(write_text(at, " "), record.time);
    }
    return write_text(at, ": ") - (options_->kernel_layout ? 0 : 1);
}

[[gnu::flatten]] void LineWriter::write_gaps(TextBuffer& out, const Line& line) const {
    const bool space_first = !options_->kernel_layout;
    const auto column = [&](const std::optional<std::int64_t>& gap, std::size_t width, const auto& write) {
        char* at = out.room(3 * kCopyStep);
        if (space_first) *at++ = ' ';
        char* end = at + width;
        if (gap) at = write_text(write(at, *gap), ")");
        write_spaces(at, kCopyStep);
        out.commit(std::max(at, end) + (space_first ? 0 : 1));
    };
    if (options_->time_differences) {
        column(line.notes().difference, 8,
               [](char* at, std::int64_t gap) { return write_signed(write_text(at, "(+"), gap); });
    }
    if (!options_->deltas) return;
    column(line.notes().delta, 16, [&](char* at, std::int64_t gap) {
        return write_duration(write_text(at, "(+") - (gap < 0 ? 1 : 0), gap, line.text.lane->unit());
    });
}

void LineWriter::write_event(TextBuffer& out, const Line& line, bool with_prefix) {
    const LaneText& text = line.text;
    const BodyTexts::Body& body = line.body;
    char* at = out.room(kHeadRoom + text.prefix.size());
    out.commit(write_head(with_prefix ? text.prefix.write(at) : at, line));
    if (options_->time_differences || options_->deltas) write_gaps(out, line);
    if (!body.is_cut) return out.commit(body.write(out.room(body.room())));
    out.commit(body.write_name(out.room(body.room())));
    text.events->write_body_or_call(out, *body.entry, line.record);
}

void LineWriter::write_loss(TextBuffer& out, const Line& line) const {
    const std::optional<std::uint64_t> lost = line.record.lost_count();
    const std::string count = lost ? fmt::format("{} ", *lost) : "";
    const std::string words = options_->kernel_layout ? "LOST " + count + "EVENTS" : count + "EVENTS DROPPED";
    out.append(fmt::format("{}CPU:{} [{}]\n", line.text.prefix.view(), cpu_text(line.text.lane->cpu), words));
}

void LineWriter::write_extras(TextBuffer& out, const Line& line) {
    const Lane& lane = *line.text.lane;
    if (const std::optional<std::uint64_t> wait = options_->wakeups ? line.notes().wakeup : std::nullopt) {
        out.append(" Latency: ");
        out.decimal(*wait / kMicrosecond);
        out.push('.');
        out.decimal(*wait % kMicrosecond, 3);
        out.append(" usecs");
    }
    if (options_->debug && lane.has_subbuffers())
        pages_.write_details(out, line.record, lane, *line.batch.origins[line.index()]);
    if (const SamplePart* sample = sample_of(line.record, lane)) {
        for (std::size_t i = 0; i < sample->chain_size; ++i)
            write_frame(out, sample->call_chain()[i], sample->frame_keys()[i], line.text.events->environment);
    }
}

void LineWriter::write_line(TextBuffer& out, const Line& line) {
    const Record& record = line.record;
    const Lane& lane = *line.text.lane;
    if (record.has(Record::FirstOfCpu) && !line.text.is_kernel_graph) {
        out.append(fmt::format("##### CPU {} buffer started ####\n", cpu_text(lane.cpu)));
    }
    if (record.has(Record::Loss)) return write_loss(out, line);
    // trace-cmd writes the prefix once for each record, so a line before the event's own takes it.
    bool with_prefix = options_->kernel_layout || !record.has(Record::AfterLoss);
    if (record.has(Record::FirstInPage) && (options_->boundaries || options_->debug) && lane.has_subbuffers()) {
        if (with_prefix) out.append(line.text.prefix);
        with_prefix = options_->kernel_layout;
        PageNotes::write_start(out, record, lane, *line.batch.origins[line.index()], options_->debug);
    }
    if (line.text.is_kernel_graph) {
        write_kernel_graph(out, line);
    } else {
        write_event(out, line, with_prefix);
    }
    if (line.text.has_extras) write_extras(out, line);
    out.push('\n');
}

std::span<const BodyTexts::Body> LineWriter::write_bodies(std::span<const Record> run) {
    // With one kernel, each record's way to its type is two loads shorter.
    if (events_.size() == 1) return bodies_.write(run, [only = lanes_[0].events](const Record&) { return only; });
    return bodies_.write(run, [this](const Record& record) { return lanes_[record.lane].events; });
}

void LineWriter::render(RecordBatch& batch, const std::function<void()>& flush) {
    TextBuffer& out = batch.text;
    const std::vector<LineNotes>& notes = notes_of(batch);
    for (std::span<const Record> rest = batch.records; !rest.empty();) {
        const std::span<const Record> run = rest.first(std::min(rest.size(), BodyTexts::kMostRecords));
        rest = rest.subspan(run.size());
        const std::span<const BodyTexts::Body> bodies = write_bodies(run);
        for (std::size_t i = 0; i < bodies.size();) {
            const Record& record = *bodies[i].record;
            const LaneText& text = lanes_[record.lane];
            const std::size_t plain = text.is_plain ? write_plain_lines(out, bodies.subspan(i)) : 0;
            if (plain == 0) write_line(out, {record, text, bodies[i], batch, notes});
            i += std::max<std::size_t>(plain, 1);
            if (out.size() > kMostText) flush();
        }
    }
}

}  // namespace traceevt
