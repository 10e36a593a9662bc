#include "base/escape.hpp"
#include "export/plain_text.hpp"
#include "export/shapes.hpp"
#include "values/list_text.hpp"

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
    if (end == nullptr) return append_json_string(out, until_nul(*text));
    out.commit(write_text(end, "\""));
}

[[gnu::always_inline]] inline char* write_json_address(char* at, std::uint64_t address) {
    return write_text(write_hex(write_text(at, "\"0x"), address), "\"");
}

void write_json_frames(TextBuffer& out, Numbers frames) {
    char* at = write_text(out.room((frames.size() + 1) * kNumberRoom), "[");
    for (const std::uint64_t frame : frames) at = write_text(write_json_address(at, frame), ",");
    out.commit(write_text(frames.empty() ? at : at - 1, "]"));
}

void spell_json_task(TextBuffer& out, std::int32_t pid, std::optional<std::string_view> name) {
    out.signed_decimal(pid);
    out.append(R"(,"comm":)");
    write_json_text(out, name);
}

/// Writes a field's value at `at`, the end of `out`, where there is room for a number.
struct JsonValueWriter {
    [[gnu::always_inline]] void null() const { out->commit(write_text(at, "null")); }
    [[gnu::always_inline]] void number(std::uint64_t value, bool is_signed) const {
        out->commit(is_signed ? write_signed(at, static_cast<std::int64_t>(value)) : write_decimal(at, value));
    }
    [[gnu::always_inline]] void address(std::uint64_t value) const { out->commit(write_json_address(at, value)); }
    [[gnu::always_inline]] void text(std::string_view value) const { write_json_text(committed(), value); }
    [[gnu::always_inline]] void bytes(Bytes value) const { write_list(committed(), value); }
    [[gnu::always_inline]] void numbers(Numbers values, bool is_signed) const {
        write_list(committed(), values, is_signed);
    }
    [[gnu::always_inline]] void addresses(Numbers frames) const { write_json_frames(committed(), frames); }
    [[gnu::always_inline]] void texts(Texts values) const { write_list(committed(), values); }

    [[nodiscard]] [[gnu::always_inline]] TextBuffer& committed() const {
        out->commit(at);
        return *out;
    }

    TextBuffer* out;
    char* at;
};

struct JsonShape : Shape {
    JsonShape(Environment& its_environment, const EventType& type)
        : Shape(its_environment, type),
          names(R"(,"system":)" + (is_described() ? json_quoted(type.system()) : "null") + R"(,"event":)" +
                json_quoted(type.name())),
          has_period(is_tracepoint() || type.find_field("period") != nullptr) {
        for (Cell& cell : cells) {
            const std::string key = json_quoted(cell.name) + ":";
            cell.label = PaddedText{(&cell == cells.data() ? R"(,"fields":{)" : ",") + key};
            cell.symbol_label = PaddedText{key};
            if (cell.has_symbols()) with_symbols.push_back(&cell);
        }
    }

    PaddedText names;
    bool has_period;
    std::vector<const Cell*> with_symbols;
};

/// Writes what an address or a stack leads to, with a comma after it.
struct JsonSymbolWriter : IgnoresValues {
    /// It writes nothing if there is no symbol.
    [[gnu::always_inline]] void address(std::uint64_t value) {
        const std::size_t start = out->size();
        shape->environment->cache.write(cell->owner, value, *out, [&](TextBuffer& text) {
            const std::string_view symbol = shape->columns.symbol(*cell, value);
            if (symbol.empty()) return;
            append_json_string(text, symbol);
            text.push(',');
        });
        has_found = has_found || out->size() != start;
    }
    void addresses(Numbers frames) {
        out->push('[');
        for (const std::uint64_t frame : frames) {
            const std::size_t start = out->size();
            address(frame);
            if (out->size() == start) out->append("null,");
        }
        out->truncate(out->size() - 1);
        out->append("],");
    }

    TextBuffer* out;
    Shape* shape;
    const Cell* cell;
    bool has_found = false;
};

class JsonRenderer final : public ExportRenderer<JsonRenderer> {
public:
    explicit JsonRenderer(const ExportJob& job)
        : ExportRenderer(job), shapes_(job), tasks_(job.tasks, spell_json_task), has_times_(job.capture->has_times()) {
        for (const Lane& lane : job.plan.lanes) {
            const std::string& instance = lane.instance->name;
            lanes_.push_back({PaddedText{R"(,"cpu":)" + (lane.cpu ? std::to_string(*lane.cpu) : "null")},
                              PaddedText{instance.empty() ? "" : R"(,"instance":)" + json_quoted(instance)}});
        }
    }

    void write(RecordBatch& batch, const Record& record, std::uint64_t number) {
        TextBuffer& out = batch.text;
        const LaneLabels& labels = lanes_[record.lane];
        char* at = write_text(out.room(3 * kCopyStep), R"({"ts":)");
        at = labels.cpu.write(has_times_ ? write_decimal(at, record.time) : write_text(at, "null"));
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
        const Bytes payload = record.payload();
        for (const Cell& cell : shape.cells) {
            char* value = cell.label.write(out.room(cell.label.size() + kNumberRoom));
            shape.columns.visit(cell, payload, JsonValueWriter{&out, value});
        }
        out.push('}');
        if (!shape.with_symbols.empty()) write_symbols(out, shape, payload);
        if (const SamplePart* sample = weighed_sample_of(record, lane)) write_sample(out, shape, *sample);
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

    static void write_symbols(TextBuffer& out, JsonShape& shape, Bytes payload) {
        const std::size_t start = out.size();
        out.commit(write_text(out.room(kCopyStep), R"(,"symbols":{)"));
        const std::size_t first = out.size();
        for (const Cell* cell : shape.with_symbols) {
            const std::size_t before = out.size();
            out.append(cell->symbol_label);
            JsonSymbolWriter symbols{{}, &out, &shape, cell};
            shape.columns.visit(*cell, payload, symbols);
            if (!symbols.has_found) out.truncate(before);
        }
        if (out.size() == first) return out.truncate(start);
        out.since(first).back() = '}';
    }

    static void write_sample(TextBuffer& out, JsonShape& shape, const SamplePart& sample) {
        if (shape.has_period) {
            out.append(R"(,"period":)");
            out.decimal(sample.period);
        }
        if (sample.chain_size == 0) return;
        out.append(R"(,"call_chain":)");
        write_json_frames(out, sample.call_chain());
        const std::size_t start = out.size();
        out.append(R"(,"call_chain_symbols":)");
        JsonSymbolWriter symbols{{}, &out, &shape, &shape.call_chain};
        symbols.addresses(sample.frame_keys());
        out.truncate(symbols.has_found ? out.size() - 1 : start);
    }

    Shapes<JsonShape> shapes_;
    TaskTexts tasks_;
    bool has_times_;
    std::vector<LaneLabels> lanes_;
};

}  // namespace

void export_json_lines(const Plan& plan, const Sink& sink, const RunOptions& run) {
    ExportJob job{plan};
    job.run<JsonRenderer>([&](const RecordBatch& batch) { sink(batch.text.view()); }, run);
}

}  // namespace traceevt
