#include "base/escape.hpp"
#include "export/plain_text.hpp"
#include "export/shapes.hpp"

namespace traceevt {
namespace {

std::string json_quoted(std::string_view text) {
    TextBuffer out;
    append_json_string(out, text);
    return std::string{out.view()};
}

[[gnu::always_inline]] inline void write_json_text(TextBuffer& out, std::optional<std::string_view> text) {
    if (!text) return out.append("null");
    char* end = write_if_plain<'"', '\\'>(write_text(out.room(text->size() + 2), "\""), *text);
    end != nullptr ? out.commit(write_text(end, "\"")) : append_json_string(out, until_nul(*text));
}

[[gnu::always_inline]] inline char* write_json_address(char* at, std::uint64_t address) {
    return write_text(write_hex(write_text(at, "\"0x"), address), "\"");
}

void write_json_frames(TextBuffer& out, std::span<const std::uint64_t> frames) {
    char* at = write_text(out.room((frames.size() + 1) * kNumberRoom), "[");
    for (const std::uint64_t frame : frames) at = write_text(write_json_address(at, frame), ",");
    out.commit(write_text(frames.empty() ? at : at - 1, "]"));
}

void spell_json_task(TextBuffer& out, std::int32_t pid, std::optional<std::string_view> name) {
    out.signed_decimal(pid);
    out.append(R"(,"comm":)");
    write_json_text(out, name);
}

struct JsonShape : Shape {
    JsonShape(Environment& its_environment, const EventType& type)
        : Shape(its_environment, type),
          names(R"(,"system":)" + (is_described() ? json_quoted(type.system()) : "null") + R"(,"event":)" +
                json_quoted(type.name())),
          has_period(is_tracepoint() || type.find_field("period") != nullptr) {
        for (Cell& cell : cells) {
            const std::string key = json_quoted(cell.column->name) + ":";
            cell.label = PaddedText{(&cell == cells.data() ? R"(,"fields":{)" : ",") + key};
            cell.symbol_label = PaddedText{key};
            if (cell.has_symbols()) with_symbols.push_back(&cell);
        }
    }

    PaddedText names;
    bool has_period;
    std::vector<const Cell*> with_symbols;
};

class JsonRenderer final : public ExportRenderer<JsonRenderer> {
public:
    explicit JsonRenderer(const ExportJob& job)
        : ExportRenderer(job), shapes_(job), tasks_(job.tasks, spell_json_task) {
        for (const Lane& lane : job.plan.lanes) {
            const std::string& instance = lane.instance->name;
            lanes_.push_back({PaddedText{R"(,"cpu":)" + (lane.cpu ? std::to_string(*lane.cpu) : "null")},
                              PaddedText{instance.empty() ? "" : R"(,"instance":)" + json_quoted(instance)}});
        }
    }

    void write(RecordBatch& batch, const Record& record, std::uint64_t number) {
        TextBuffer& out = batch.text;
        const LaneLabels& labels = lanes_[record.lane];
        char* at = labels.cpu.write(write_decimal(write_text(out.room(3 * kCopyStep), R"({"ts":)"), record.time));
        if (record.has(Record::Loss)) [[unlikely]] {
            out.commit(at);
            return write_loss(out, record);
        }
        out.commit(write_text(at, R"(,"pid":)"));
        const Lane& lane = lane_of(record);
        JsonShape& shape = shapes_.of(record, lane);
        tasks_.write(out, record, lane, number);
        out.append(shape.names);
        if (labels.instance.size() != 0) out.append(labels.instance);
        if (shape.cells.empty()) out.append(R"(,"fields":{)");
        for (const Cell& cell : shape.cells) write_field(out, shape, cell, record);
        out.push('}');
        if (!shape.with_symbols.empty()) write_symbols(out, shape, record);
        if (lane.has_samples()) write_sample(out, shape, *sample_of(record, lane));
        out.commit(write_text(out.room(2), "}\n"));
    }

private:
    struct LaneLabels {
        PaddedText cpu;
        PaddedText instance;
    };

    void write_loss(TextBuffer& out, const Record& record) const {
        out.append(lanes_[record.lane].instance);
        out.append(R"(,"lost":)");
        out.append(record.lost_count() ? std::to_string(*record.lost_count()) : "null");
        out.append("}\n");
    }

    [[gnu::always_inline]] static void write_field(TextBuffer& out, JsonShape& shape, const Cell& cell,
                                                   const Record& record) {
        using enum Column::Kind;
        char* at = cell.label.write(out.room(cell.label.size() + kNumberRoom));
        if (cell.kind == Number || cell.kind == Address) {
            if (!cell.is_in(record)) return out.commit(write_text(at, "null"));
            return out.commit(cell.kind == Number ? cell.write_number(at, record, shape.order)
                                                  : write_json_address(at, cell.address(record, shape.order)));
        }
        out.commit(at);
        if (cell.kind == Text || cell.kind == Message) return write_json_text(out, shape.text(cell, record));
        if (cell.kind == Texts) return shape.columns.write_texts(out, *cell.column, record.payload());
        if (cell.kind == Addresses) {
            const auto frames = shape.stack(cell, record);
            return frames ? write_json_frames(out, *frames) : out.append("null");
        }
        if (!shape.write_numbers(out, cell, record)) out.append("null");
    }

    /// The symbol as a string with a comma after it. False, with nothing written, if there is none.
    [[gnu::always_inline]] bool write_symbol(TextBuffer& out, JsonShape& shape, const Cell& cell,
                                             std::uint64_t address) {
        const std::size_t start = out.size();
        shape.environment->cache.write(cell.owner, address, out, [&](TextBuffer& text) {
            const std::string_view symbol = shape.symbol(cell, address);
            if (symbol.empty()) return;
            append_json_string(text, symbol);
            text.push(',');
        });
        return out.size() != start;
    }

    /// An array with a comma after it. False if no frame has a symbol.
    bool write_frame_symbols(TextBuffer& out, JsonShape& shape, const Cell& cell,
                             std::span<const std::uint64_t> frames) {
        bool any = false;
        out.push('[');
        for (const std::uint64_t frame : frames) {
            const bool found = write_symbol(out, shape, cell, frame);
            if (!found) out.append("null,");
            any |= found;
        }
        out.truncate(out.size() - 1);
        out.append("],");
        return any;
    }

    void write_symbols(TextBuffer& out, JsonShape& shape, const Record& record) {
        const std::size_t start = out.size();
        out.commit(write_text(out.room(kCopyStep), R"(,"symbols":{)"));
        const std::size_t first = out.size();
        for (const Cell* cell : shape.with_symbols) {
            const std::size_t before = out.size();
            out.append(cell->symbol_label);
            const bool found =
                cell->kind == Column::Kind::Address
                    ? cell->is_in(record) && write_symbol(out, shape, *cell, cell->address(record, shape.order))
                    : write_frame_symbols(out, shape, *cell,
                                          shape.stack(*cell, record).value_or(std::span<const std::uint64_t>{}));
            if (!found) out.truncate(before);
        }
        if (out.size() == first) return out.truncate(start);
        out.since(first).back() = '}';
    }

    void write_sample(TextBuffer& out, JsonShape& shape, const SamplePart& sample) {
        if (shape.has_period) {
            out.append(R"(,"period":)");
            out.decimal(sample.period);
        }
        if (sample.chain_size == 0) return;
        out.append(R"(,"call_chain":)");
        write_json_frames(out, sample.call_chain());
        const std::size_t start = out.size();
        out.append(R"(,"call_chain_symbols":)");
        const bool found = write_frame_symbols(out, shape, shape.call_chain, sample.call_chain());
        out.truncate(found ? out.size() - 1 : start);
    }

    Shapes<JsonShape> shapes_;
    TaskTexts tasks_;
    std::vector<LaneLabels> lanes_;
};

}  // namespace

void export_json_lines(const Plan& plan, const Sink& sink, const RunOptions& run) {
    ExportJob job{plan};
    job.run<JsonRenderer>([&](const RecordBatch& batch) { sink(batch.text.view()); }, run);
}

}  // namespace traceevt
