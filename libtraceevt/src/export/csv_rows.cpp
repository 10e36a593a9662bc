#include "export/csv_rows.hpp"

#include "base/escape.hpp"
#include "base/strings.hpp"
#include "export/plain_text.hpp"

namespace traceevt {
namespace {

constexpr bool may_start_formula(char c) {
    return c == '=' || c == '+' || c == '-' || c == '@' || is_space(c);
}

bool looks_like_formula(std::string_view text) {
    const std::size_t first = text.find_first_not_of(' ');
    return first != std::string_view::npos && may_start_formula(text[first]);
}

void write_unusual_csv_text(TextBuffer& out, std::string_view text) {
    // The quotes around empty text tell it from an unknown value.
    const bool is_quoted = text.empty() || text.find_first_of(",\"\r\n") != std::string_view::npos;
    if (is_quoted) out.push('"');
    if (looks_like_formula(text)) out.push('\'');
    for (std::size_t quote = text.find('"'); quote != std::string_view::npos; quote = text.find('"')) {
        append_valid_utf8(out, take_until(text, '"'));
        out.append("\"\"");
    }
    append_valid_utf8(out, text);
    if (is_quoted) out.push('"');
}

/// Up to the first NUL.
[[gnu::always_inline]] inline void write_csv_text(TextBuffer& out, std::string_view text) {
    char* at = out.room(text.size());
    char* end = write_if_plain<'"', ','>(at, text);
    end != nullptr&& end != at && !may_start_formula(*at) ? out.commit(end)
                                                          : write_unusual_csv_text(out, until_nul(text));
}

void spell_csv_task(TextBuffer& out, std::int32_t pid, std::optional<std::string_view> name) {
    out.signed_decimal(pid);
    out.push(',');
    if (name) write_csv_text(out, *name);
}

bool has_instance_column(const Capture& capture) {
    return capture.instances.size() > 1;
}

}  // namespace

std::string csv_header(const Capture& capture, const Shape* shape) {
    TextBuffer out;
    std::set<std::string> taken;
    const auto add = [&](std::string name) {
        while (!taken.insert(name).second) name += '_';
        if (out.size() != 0) out.push(',');
        write_csv_text(out, name);
    };
    const auto add_cell = [&](const Cell& cell) {
        add(flat_name(*cell.column));
        if (cell.has_symbols()) add(flat_name(*cell.column) + "_symbol");
    };
    for (const char* name : {"ts", "cpu", "pid", "comm"}) add(name);
    if (has_instance_column(capture)) add("instance");
    if (shape != nullptr) {
        std::ranges::for_each(shape->cells, add_cell);
        if (capture.has_samples() && shape->is_tracepoint()) add("period");
        if (capture.has_samples()) add_cell(shape->call_chain);
    }
    out.append("\r\n");
    return std::string{out.view()};
}

CsvRenderer::CsvRenderer(const ExportJob& job, bool notes_rows)
    : ExportRenderer(job), notes_rows_(notes_rows), shapes_(job), tasks_(job.tasks, spell_csv_task) {
    for (const Lane& lane : job.plan.lanes) {
        scratch_.clear();
        if (has_instance_column(*job.capture)) scratch_.push(',');
        if (!lane.instance->name.empty()) write_csv_text(scratch_, lane.instance->name);
        lanes_.push_back(
            {PaddedText{"," + (lane.cpu ? std::to_string(*lane.cpu) : "") + ","}, PaddedText{scratch_.view()}});
    }
}

void CsvRenderer::write_stack(TextBuffer& out, Shape& shape, const Cell& cell, std::span<const std::uint64_t> frames) {
    Shape::write_frames(out, frames);
    if (!cell.has_symbols()) return;
    out.push(',');
    scratch_.clear();
    shape.write_frame_symbols(scratch_, cell, frames);
    if (!frames.empty()) write_csv_text(out, scratch_.view());
}

[[gnu::always_inline]] inline void CsvRenderer::write_cell(TextBuffer& out, Shape& shape, const Cell& cell,
                                                           const Record& record) {
    using enum Column::Kind;
    char* at = write_text(out.room(kNumberRoom), ",");
    if (cell.kind == Number) return out.commit(cell.is_in(record) ? cell.write_number(at, record, shape.order) : at);
    out.commit(at);
    if (cell.kind == Text || cell.kind == Message) {
        if (const auto text = shape.text(cell, record)) write_csv_text(out, *text);
    } else if (cell.kind == Address) {
        if (!cell.is_in(record)) return out.append(cell.has_symbols() ? "," : "");
        const std::uint64_t address = cell.address(record, shape.order);
        if (!cell.has_symbols()) return out.prefixed_hex(address);
        shape.environment->cache.write(cell.owner, address, out, [&](TextBuffer& text) {
            text.prefixed_hex(address);
            text.push(',');
            if (const std::string_view symbol = shape.symbol(cell, address); !symbol.empty())
                write_csv_text(text, symbol);
        });
    } else if (cell.kind == Texts) {
        scratch_.clear();
        shape.columns.write_texts(scratch_, *cell.column, record.payload());
        write_csv_text(out, scratch_.view());
    } else if (cell.kind == Addresses) {
        write_stack(out, shape, cell, shape.stack(cell, record).value_or(std::span<const std::uint64_t>{}));
    } else {
        out.push('"');
        shape.write_numbers(out, cell, record) ? out.push('"') : out.truncate(out.size() - 1);
    }
}

void CsvRenderer::write(RecordBatch& batch, const Record& record, std::uint64_t number) {
    if (record.has(Record::Loss)) return;
    TextBuffer& out = batch.text;
    const Lane& lane = lane_of(record);
    const LaneLabels& labels = lanes_[record.lane];
    Shape& shape = shapes_.of(record, lane);
    out.commit(labels.cpu.write(write_decimal(out.room(2 * kCopyStep), record.time)));
    tasks_.write(out, record, lane, number);
    if (labels.instance.size() != 0) out.append(labels.instance);
    for (const Cell& cell : shape.cells) write_cell(out, shape, cell, record);
    if (lane.has_samples()) {
        const SamplePart& sample = *sample_of(record, lane);
        if (shape.is_tracepoint()) out.commit(write_decimal(write_text(out.room(kNumberRoom), ","), sample.period));
        out.push(',');
        write_stack(out, shape, shape.call_chain, sample.call_chain());
    }
    out.commit(write_text(out.room(2), "\r\n"));
    if (notes_rows_) batch.own<std::vector<RowEnd>>().push_back({record.type, out.size()});
}

}  // namespace traceevt
