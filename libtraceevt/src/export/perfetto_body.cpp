#include "export/perfetto_body.hpp"

#include <protozero/pbf_writer.hpp>

#include "base/escape.hpp"
#include "base/strings.hpp"
#include "export/perfetto_schema.hpp"
#include "export/plain_text.hpp"
#include "export/protobuf.hpp"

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
        cell.label = encoded(perfetto::kFieldName, cell.column->name);
        cell.symbol_label = encoded(perfetto::kFieldName, cell.column->name + "_symbol");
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
        const auto cell = std::ranges::find_if(cells, [&](const Cell& other) {
            const Column& column = *other.column;
            // The oldest kernels name the members of a struct, as in `ret.func`.
            return column.field != nullptr && std::string_view{column.name}.substr(column.name.find('.') + 1) == name &&
                   (is_text ? other.kind == Column::Kind::Text : column.field->is_number());
        });
        // Some kernels leave out the pid where a task renames itself.
        if (cell == cells.end() && name == "pid" && known->name == "task_rename") {
            known_fields_.push_back({nullptr, number, false});
            continue;
        }
        if (cell == cells.end() && !is_optional) return;
        if (cell != cells.end()) known_fields_.push_back({&*cell, number, is_text});
    }
    known_number_ = known->number;
}

inline std::string_view PerfettoShape::cleaned(std::string_view text) {
    cleaned_.clear();
    char* end = write_if_plain<>(cleaned_.room(text.size()), text);
    end != nullptr ? cleaned_.commit(end) : append_valid_utf8(cleaned_, until_nul(text));
    return cleaned_.view();
}

void PerfettoShape::write_text_field(TextBuffer& out, const PaddedText& label, std::string_view text) {
    using namespace protobuf;
    const std::string_view clean = cleaned(text);
    const std::size_t size = label.size() + nested_size(perfetto::kFieldText, clean.size());
    char* at = label.write(write_opening(out.room(size + kFieldRoom), perfetto::kGenericField, size));
    out.commit(write_padded(write_opening(at, perfetto::kFieldText, clean.size()), clean.data(), clean.size()));
}

inline bool PerfettoShape::write_known(TextBuffer& out, const Record& record, const Lane& lane) {
    using namespace protobuf;
    for (const auto& [cell, number, is_text] : known_fields_) {
        if (cell == nullptr) {
            out.commit(write_number(out.room(kFieldRoom), number, static_cast<std::uint32_t>(pid_of(record, lane))));
            continue;
        }
        if (!cell->is_in(record)) return false;
        if (!is_text) {
            const std::uint64_t value = cell->kind == Column::Kind::Address ? cell->address(record, order)
                                                                            : cell->slice.read(record.data, order);
            out.commit(write_number(out.room(kFieldRoom), number, value));
            continue;
        }
        const std::optional<std::string_view> value = text(*cell, record);
        if (!value) return false;
        const std::string_view clean = cleaned(*value);
        out.commit(write_padded(write_opening(out.room(clean.size() + kFieldRoom), number, clean.size()), clean.data(),
                                clean.size()));
    }
    return true;
}

void PerfettoShape::write_stack(TextBuffer& out, const Cell& cell, std::span<const std::uint64_t> frames) {
    value_.clear();
    write_frames(value_, frames);
    write_text_field(out, cell.label, value_.view());
    value_.clear();
    write_frame_symbols(value_, cell, frames);
    write_text_field(out, cell.symbol_label, value_.view());
}

inline void PerfettoShape::write_generic(TextBuffer& out, const Cell& cell, const Record& record) {
    using enum Column::Kind;
    if (cell.kind == Number) {
        if (cell.is_in(record))
            write_generic_number(out, cell.label, cell.slice.read(record.data, order), cell.is_signed);
    } else if (cell.kind == Text || cell.kind == Message) {
        if (const auto value = text(cell, record)) write_text_field(out, cell.label, *value);
    } else if (cell.kind == Address) {
        if (!cell.is_in(record)) return;
        const std::uint64_t address = cell.address(record, order);
        // As a number, Perfetto would show a kernel address as negative.
        const auto write_address = [&](TextBuffer& fields) {
            value_.clear();
            value_.prefixed_hex(address);
            write_text_field(fields, cell.label, value_.view());
        };
        if (!cell.has_symbols()) return write_address(out);
        environment->cache.write(cell.owner, address, out, [&](TextBuffer& fields) {
            write_address(fields);
            if (const std::string_view name = symbol(cell, address); !name.empty())
                write_text_field(fields, cell.symbol_label, name);
        });
    } else if (cell.kind == Texts) {
        value_.clear();
        columns.write_texts(value_, *cell.column, record.payload());
        write_text_field(out, cell.label, value_.view());
    } else if (cell.kind == Addresses) {
        if (const auto frames = stack(cell, record)) write_stack(out, cell, *frames);
    } else {
        value_.clear();
        if (write_numbers(value_, cell, record)) write_text_field(out, cell.label, value_.view());
    }
}

std::uint32_t PerfettoShape::write(TextBuffer& out, const Record& record, const Lane& lane, bool makes_tracks) {
    const std::size_t start = out.size();
    if (makes_tracks && known_number_ != 0 && write_known(out, record, lane)) return known_number_;
    out.truncate(start);
    out.append(generic_name_);
    for (const Cell& cell : cells) write_generic(out, cell, record);
    if (!lane.instance->name.empty()) write_text_field(out, instance_label_, lane.instance->name);
    if (lane.cpu >= kPerfettoCpus) write_generic_number(out, cpu_label_, lane.cpu.value_or(0), false);
    if (lane.has_samples()) {
        const SamplePart& sample = *sample_of(record, lane);
        if (is_tracepoint()) write_generic_number(out, period_label_, sample.period, false);
        if (sample.chain_size != 0) write_stack(out, call_chain, sample.call_chain());
    }
    return perfetto::kEventGeneric;
}

}  // namespace traceevt
