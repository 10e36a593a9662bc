#include "values/list_text.hpp"

#include "base/escape.hpp"

namespace traceevt {
namespace {

template <class Element>
void write_integer_list(TextBuffer& out, std::span<const Element> elements, bool is_signed) {
    char* at = write_text(out.room((elements.size() + 1) * kNumberRoom), "[");
    for (const Element element : elements) {
        const auto value = static_cast<std::uint64_t>(element);
        at = is_signed ? write_signed(at, static_cast<std::int64_t>(value)) : write_decimal(at, value);
        *at++ = ',';
    }
    out.commit(write_text(elements.empty() ? at : at - 1, "]"));
}

}  // namespace

void write_list(TextBuffer& out, Numbers numbers, bool is_signed) {
    write_integer_list(out, numbers, is_signed);
}

void write_list(TextBuffer& out, Bytes bytes) {
    write_integer_list(out, bytes, false);
}

void write_list(TextBuffer& out, Texts texts) {
    out.push('[');
    for (std::size_t i = 0; i < texts.size(); ++i) {
        if (i != 0) out.push(',');
        if (texts[i]) {
            append_json_string(out, *texts[i]);
        } else {
            out.append("null");
        }
    }
    out.push(']');
}

void write_frames(TextBuffer& out, Numbers frames) {
    for (std::size_t i = 0; i < frames.size(); ++i) {
        if (i != 0) out.push(' ');
        out.prefixed_hex(frames[i]);
    }
}

void write_frame_symbols(TextBuffer& out, Columns& columns, const Column& column, Numbers frames) {
    for (std::size_t i = 0; i < frames.size(); ++i) {
        if (i != 0) out.push(' ');
        const std::string_view name = columns.symbol(column, frames[i]);
        out.append(name.empty() ? "?" : name);
    }
}

}  // namespace traceevt
