#include "export/perfetto_body.hpp"

#include <protozero/pbf_writer.hpp>

#include "base/escape.hpp"
#include "base/strings.hpp"
#include "export/perfetto_schema.hpp"
#include "export/plain_text.hpp"
#include "export/protobuf.hpp"
#include "values/list_text.hpp"

namespace traceevt {
namespace {

[[gnu::always_inline]] inline void write_generic_number(TextBuffer& out, const PaddedText& label, std::uint64_t value,
                                                        bool is_signed) {
    using namespace protobuf;
    const std::uint32_t field = is_signed ? perfetto::kFieldSigned : perfetto::kFieldUnsigned;
    char* at = write_opening(out.room(label.size() + 2 * kFieldRoom), perfetto::kGenericField,
                             label.size() + 1 + varint_size(value));
    out.commit(write_number(label.write(at), field, value));
}

}  // namespace

PerfettoShape::PerfettoShape(Environment& its_environment, const EventType& type) : Shape(its_environment, type) {
    const auto encoded = [&](std::uint32_t field, std::string_view name) {
        const std::string_view clean = cleaned(name);
        std::string bytes;
        protozero::pbf_writer{bytes}.add_string(field, clean.data(), clean.size());
        return PaddedText{bytes};
    };
    const auto label = [&](Cell& cell) {
        cell.label = encoded(perfetto::kFieldName, cell.name);
        cell.symbol_label = encoded(perfetto::kFieldName, cell.name + "_symbol");
    };
    const auto own_label = [&](const std::string& name) {
        return encoded(perfetto::kFieldName, type.find_field(name) == nullptr ? name : name + "_");
    };
    std::ranges::for_each(cells, label);
    label(call_chain);
    generic_name_ = encoded(perfetto::kGenericName, type.name());
    instance_label_ = own_label("instance");
    period_label_ = own_label("period");
    cpu_label_ = own_label("cpu");
    match_known_message();
}

void PerfettoShape::match_known_message() {
    const perfetto::KnownEvent* known = perfetto::known_event(columns.type());
    if (known == nullptr) return;
    std::uint32_t number = 0;
    for (std::string_view name : split(known->fields, ' ')) {
        ++number;
        const bool is_optional = take_prefix(name, "?");
        const bool is_text = take_prefix(name, "$");
        const auto cell = std::ranges::find_if(cells, [&](const Cell& column) {
            // The oldest kernels name the members of a struct, as in `ret.func`.
            return column.field != nullptr && std::string_view{column.name}.substr(column.name.find('.') + 1) == name &&
                   (is_text ? column.kind == Column::Kind::Text : column.field->is_number());
        });
        // Some kernels leave out the pid where a task renames itself.
        if (cell == cells.end() && name == "pid" && known->name == "task_rename") {
            known_fields_.push_back({nullptr, number});
            continue;
        }
        if (cell == cells.end() && !is_optional) return;
        if (cell != cells.end()) known_fields_.push_back({&*cell, number});
    }
    known_number_ = known->number;
}

inline std::string_view PerfettoShape::cleaned(std::string_view text) {
    cleaned_.clear();
    char* end = write_if_plain<>(cleaned_.room(text.size()), text);
    if (end != nullptr) {
        cleaned_.commit(end);
    } else {
        append_valid_utf8(cleaned_, until_nul(text));
    }
    return cleaned_.view();
}

void PerfettoShape::write_text_field(TextBuffer& out, const PaddedText& label, std::string_view text) {
    using namespace protobuf;
    const std::string_view clean = cleaned(text);
    const std::size_t size = label.size() + nested_size(perfetto::kFieldText, clean.size());
    char* at = label.write(write_opening(out.room(size + kFieldRoom), perfetto::kGenericField, size));
    out.commit(write_padded(write_opening(at, perfetto::kFieldText, clean.size()), clean.data(), clean.size()));
}

/// Writes a number or a text as a field of Perfetto's own message.
struct PerfettoShape::KnownWriter : IgnoresValues {
    [[gnu::always_inline]] void null() { is_missing = true; }
    [[gnu::always_inline]] void number(std::uint64_t value, bool /*is_signed*/) const { address(value); }
    [[gnu::always_inline]] void address(std::uint64_t value) const {
        out->commit(protobuf::write_number(out->room(protobuf::kFieldRoom), field, value));
    }
    [[gnu::always_inline]] void text(std::string_view value) const {
        const std::string_view clean = shape->cleaned(value);
        char* at = protobuf::write_opening(out->room(clean.size() + protobuf::kFieldRoom), field, clean.size());
        out->commit(write_padded(at, clean.data(), clean.size()));
    }

    TextBuffer* out;
    PerfettoShape* shape;
    std::uint32_t field;
    bool is_missing = false;
};

inline bool PerfettoShape::write_known(TextBuffer& out, const Record& record, const Lane& lane) {
    const Bytes payload = record.payload();
    for (const auto& [cell, number] : known_fields_) {
        KnownWriter writer{{}, &out, this, number};
        if (cell == nullptr) {
            writer.number(static_cast<std::uint32_t>(pid_of(record, lane)), false);
        } else {
            columns.visit(*cell, payload, writer);
        }
        if (writer.is_missing) return false;
    }
    return true;
}

/// Writes a value as a field of the generic message, which has only numbers and text. One that is missing is left out.
struct PerfettoShape::GenericWriter {
    static void null() {}
    [[gnu::always_inline]] void number(std::uint64_t value, bool is_signed) const {
        write_generic_number(*out, cell->label, value, is_signed);
    }
    /// As a number, Perfetto would show a kernel address as negative.
    [[gnu::always_inline]] void address(std::uint64_t value) const {
        const auto write_fields = [&](TextBuffer& fields) {
            scratch().prefixed_hex(value);
            shape->write_text_field(fields, cell->label, shape->value_.view());
            const std::string_view symbol = cell->has_symbols() ? shape->columns.symbol(*cell, value) : "";
            if (!symbol.empty()) shape->write_text_field(fields, cell->symbol_label, symbol);
        };
        if (!cell->has_symbols()) return write_fields(*out);
        shape->environment->cache.write(cell->owner, value, *out, write_fields);
    }
    [[gnu::always_inline]] void text(std::string_view value) const {
        shape->write_text_field(*out, cell->label, value);
    }
    void bytes(Bytes value) const {
        write_list(scratch(), value);
        text(shape->value_.view());
    }
    void numbers(Numbers values, bool is_signed) const {
        write_list(scratch(), values, is_signed);
        text(shape->value_.view());
    }
    void addresses(Numbers frames) const { call_chain(frames, frames); }
    void call_chain(Numbers frames, Numbers keys) const {
        write_frames(scratch(), frames);
        text(shape->value_.view());
        write_frame_symbols(scratch(), shape->columns, *cell, keys);
        shape->write_text_field(*out, cell->symbol_label, shape->value_.view());
    }
    void texts(Texts values) const {
        write_list(scratch(), values);
        text(shape->value_.view());
    }

    [[nodiscard]] TextBuffer& scratch() const {
        shape->value_.clear();
        return shape->value_;
    }

    TextBuffer* out;
    PerfettoShape* shape;
    const Cell* cell;
};

std::uint32_t PerfettoShape::write(TextBuffer& out, const Record& record, const Lane& lane, bool makes_tracks) {
    const std::size_t start = out.size();
    if (makes_tracks && known_number_ != 0 && write_known(out, record, lane)) return known_number_;
    out.truncate(start);
    out.append(generic_name_);
    const Bytes payload = record.payload();
    for (const Cell& cell : cells) columns.visit(cell, payload, GenericWriter{&out, this, &cell});
    if (!lane.instance->name.empty()) write_text_field(out, instance_label_, lane.instance->name);
    if (lane.cpu >= kPerfettoCpus) write_generic_number(out, cpu_label_, lane.cpu.value_or(0), false);
    if (const SamplePart* sample = weighed_sample_of(record, lane)) {
        if (is_tracepoint()) write_generic_number(out, period_label_, sample->period, false);
        if (sample->chain_size != 0)
            GenericWriter{&out, this, &call_chain}.call_chain(sample->call_chain(), sample->frame_keys());
    }
    return perfetto::kEventGeneric;
}

}  // namespace traceevt
