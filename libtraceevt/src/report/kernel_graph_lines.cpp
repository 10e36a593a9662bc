// The LineWriter's part for the kernel's function graph layout, with `funcgraph-abstime` and `funcgraph-proc`.
#include <bit>

#include "catalog/parts.hpp"
#include "report/annotator.hpp"
#include "report/line_writer.hpp"

namespace traceevt {

void LineWriter::write_graph_head(TextBuffer& out, const Line& line) {
    out.append(line.text.prefix);
    char* at = out.room(TimeColumn::kRoom + TaskColumn::kRoom + 2 * kCopyStep);
    at = line.text.lane->capture->has_times() ? times_.write_truncated(at, line.record.time)
                                              : TimeColumn::write_unknown(at);
    at = write_task(line.text.cpu.write(write_text(at, " |  ")), line);
    out.commit(write_text(at, " | "));
    if (options_->time_differences || options_->deltas) write_gaps(out, line);
}

void LineWriter::write_task_change(TextBuffer& out, const Line& line, std::int32_t previous_pid) {
    constexpr std::string_view kRule = " ------------------------------------------\n";
    out.append(kRule);
    out.append(line.text.cpu);
    char* at = line.text.tasks->of(previous_pid, line.number()).write(out.room(3 * TaskColumn::kRoom));
    out.commit(write_text(write_task(write_text(at, " => "), line), "\n"));
    out.append(kRule);
    out.push('\n');
}

bool LineWriter::enters_interrupt(const Line& line, const GraphFields::Kind& kind) {
    const auto [code, added] = interrupt_code_.try_emplace(line.text.lane->file);
    if (added) {
        const SymbolTable& symbols = *parts_of(line.text.lane->capture->catalog).symbols;
        const std::optional<std::uint64_t> start = symbols.mark("__irqentry_text_start");
        if (start) code->second = {*start, symbols.mark("__irqentry_text_end").value_or(0)};
    }
    const std::uint64_t function = line.text.file->graph.read(kind.function, line.record.data);
    return function >= code->second.first && function < code->second.second;
}

void LineWriter::write_kernel_graph(TextBuffer& out, const Line& line) {
    const Record& record = line.record;
    EventTexts& events = *line.text.events;
    const EventTexts::Entry& entry = events.entry(record.type);
    const GraphNote note = line.notes().graph;
    if (note.previous_task) write_task_change(out, line, *note.previous_task);

    const bool is_graph = entry.role == ReportSetup::File::Role::Graph;
    const GraphFields::Kind* call = is_graph ? line.text.file->graph.entry(record) : nullptr;
    const GraphFields::Kind* kind = call != nullptr || !is_graph ? call : line.text.file->graph.exit(record);
    write_graph_head(out, line);
    if (kind == nullptr) {
        events.graph.write_blank(out, note.comment_depth);
        out.append("/* ");
        out.append(entry.name);
        const std::size_t start = out.size();
        events.write_body(out, entry, record);
        // Here the kernel shows a message without the function that wrote it.
        if (const std::size_t colon = out.view().find(": ", start);
            entry.is_message && colon != std::string_view::npos) {
            const std::span<char> text = out.since(start);
            std::copy(text.begin() + static_cast<std::ptrdiff_t>(colon + 2 - start), text.end(), text.begin());
            out.truncate(out.size() - (colon + 2 - start));
        }
        return out.append(" */");
    }
    const bool interrupt = enters_interrupt(line, *kind);
    if (interrupt && call != nullptr) {
        out.append("  ==========> |\n");
        write_graph_head(out, line);
    }
    if (call != nullptr) {
        events.graph.write_entry(out, record, *call);
    } else {
        events.graph.write_exit(out, record, note.unmatched);
    }
    if (interrupt && (call == nullptr || record.has(Record::Folded))) {
        out.push('\n');
        write_graph_head(out, line);
        out.append("  <========== |");
    }
}

}  // namespace traceevt
