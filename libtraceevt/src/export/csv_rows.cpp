#include "export/csv_rows.hpp"

#include "base/escape.hpp"
#include "base/strings.hpp"
#include "export/plain_text.hpp"
#include "values/flat_names.hpp"
#include "values/list_text.hpp"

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
    if (end == nullptr || end == at || may_start_formula(*at)) return write_unusual_csv_text(out, until_nul(text));
    out.commit(end);
}

void spell_csv_task(TextBuffer& out, std::int32_t pid, std::optional<std::string_view> name) {
    out.signed_decimal(pid);
    out.push(',');
    if (name) write_csv_text(out, *name);
}

bool has_instance_column(const Capture& capture) {
    return capture.instances.size() > 1;
}

/// Writes a comma and a field's value, and the same for its symbols if it has a column for them.
struct CsvValueWriter {
    [[gnu::always_inline]] void null() const { out->append(cell->has_symbols() ? ",," : ","); }
    [[gnu::always_inline]] void number(std::uint64_t value, bool is_signed) const {
        char* at = write_text(out->room(kNumberRoom), ",");
        out->commit(is_signed ? write_signed(at, static_cast<std::int64_t>(value)) : write_decimal(at, value));
    }
    [[gnu::always_inline]] void address(std::uint64_t value) const {
        out->push(',');
        if (!cell->has_symbols()) return out->prefixed_hex(value);
        shape->environment->cache.write(cell->owner, value, *out, [&](TextBuffer& cells) {
            cells.prefixed_hex(value);
            cells.push(',');
            const std::string_view symbol = shape->columns.symbol(*cell, value);
            if (!symbol.empty()) write_csv_text(cells, symbol);
        });
    }
    [[gnu::always_inline]] void text(std::string_view value) const {
        out->push(',');
        write_csv_text(*out, value);
    }
    [[gnu::always_inline]] void bytes(Bytes value) const {
        out->append(",\"");
        write_list(*out, value);
        out->push('"');
    }
    [[gnu::always_inline]] void numbers(Numbers values, bool is_signed) const {
        out->append(",\"");
        write_list(*out, values, is_signed);
        out->push('"');
    }
    [[gnu::always_inline]] void addresses(Numbers frames) const { call_chain(frames, frames); }
    [[gnu::always_inline]] void call_chain(Numbers frames, Numbers keys) const {
        out->push(',');
        write_frames(*out, frames);
        if (frames.empty()) return out->push(',');
        scratch->clear();
        write_frame_symbols(*scratch, shape->columns, *cell, keys);
        text(scratch->view());
    }
    [[gnu::always_inline]] void texts(Texts values) const {
        scratch->clear();
        write_list(*scratch, values);
        text(scratch->view());
    }

    TextBuffer* out;
    TextBuffer* scratch;
    Shape* shape;
    const Cell* cell;
};

/// Those that follow the columns common to all tables.
std::vector<std::string> csv_column_names(const Capture& capture, const Shape& shape) {
    std::vector<std::string> of_sample;
    if (capture.has_periods) {
        if (shape.is_tracepoint()) of_sample.emplace_back("period");
        of_sample.push_back(shape.call_chain.name);
        of_sample.push_back(shape.call_chain.name + kSymbolSuffix);
    }
    std::vector<std::string> names;
    auto cell = shape.cells.begin();
    for (const std::string& name : flat_names(shape.columns.list(), of_sample)) {
        names.push_back(name);
        if (cell++->has_symbols()) names.push_back(name + kSymbolSuffix);
    }
    names.insert(names.end(), of_sample.begin(), of_sample.end());
    return names;
}

}  // namespace

std::string csv_header(const Capture& capture, const Shape* shape) {
    TextBuffer out;
    out.append(has_instance_column(capture) ? "ts,cpu,pid,comm,instance" : "ts,cpu,pid,comm");
    if (shape != nullptr) {
        for (const std::string& name : csv_column_names(capture, *shape)) {
            out.push(',');
            write_csv_text(out, name);
        }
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

void CsvRenderer::write(RecordBatch& batch, const Record& record, std::uint64_t number) {
    if (record.has(Record::Loss)) return;
    TextBuffer& out = batch.text;
    const Lane& lane = lane_of(record);
    const LaneLabels& labels = lanes_[record.lane];
    Shape& shape = shapes_.of(record, lane);
    char* at = out.room(2 * kCopyStep);
    out.commit(labels.cpu.write(lane.capture->has_times() ? write_decimal(at, record.time) : at));
    tasks_.write(out, record, lane, number);
    if (labels.instance.size() != 0) out.append(labels.instance);
    const Bytes payload = record.payload();
    for (const Cell& cell : shape.cells)
        shape.columns.visit(cell, payload, CsvValueWriter{&out, &scratch_, &shape, &cell});
    if (const SamplePart* sample = weighed_sample_of(record, lane)) {
        const CsvValueWriter writer{&out, &scratch_, &shape, &shape.call_chain};
        if (shape.is_tracepoint()) writer.number(sample->period, false);
        writer.call_chain(sample->call_chain(), sample->frame_keys());
    }
    out.commit(write_text(out.room(2), "\r\n"));
    if (notes_rows_) batch.own<std::vector<RowEnd>>().push_back({record.type, out.size()});
}

}  // namespace traceevt
