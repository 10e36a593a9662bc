#include "base/strings.hpp"
#include "print/helpers.hpp"
#include "print/piece.hpp"
#include "print/pointer_forms.hpp"

namespace traceevt {
namespace {

using Values = HelperCall::Values;

/// The first `count` items of `size` bytes, if the record holds them. The count is a C `int`.
std::optional<Bytes> first_items(Value pointer, Value count, std::uint64_t size = 1) {
    const std::uint64_t total = static_cast<std::uint64_t>(std::max(0, static_cast<std::int32_t>(count.bits))) * size;
    return total <= pointer.bytes().size() ? std::optional{pointer.bytes().first(static_cast<std::size_t>(total))}
                                           : std::nullopt;
}

bool write_array(TextBuffer& out, std::optional<Bytes> bytes, std::uint64_t size, ByteOrder order) {
    if (!bytes || !is_integer_size(size)) return false;
    out.push('{');
    for (std::size_t offset = 0; offset + size <= bytes->size(); offset += static_cast<std::size_t>(size)) {
        if (offset != 0) out.push(',');
        out.prefixed_hex(load(&(*bytes)[offset], static_cast<std::size_t>(size), order));
    }
    out.push('}');
    return true;
}

void write_dump_row(TextBuffer& out, Bytes row, std::size_t row_size, std::size_t group, bool ascii, ByteOrder order) {
    if (!is_integer_size(group) || row.size() % group != 0) group = 1;
    const std::size_t start = out.size();
    for (std::size_t offset = 0; offset < row.size(); offset += group) {
        if (offset != 0) out.push(' ');
        out.hex(load(&row[offset], group, order), static_cast<unsigned>(2 * group));
    }
    if (!ascii) return;
    out.align_left(start, 2 * row_size + row_size / group + 1);
    for (const char c : as_text(row)) out.push(is_printable(c) ? c : '.');
}

/// The arguments: prefix, kind of prefix, row size, group size, bytes, their count, whether to add ASCII.
bool write_hex_dump(TextBuffer& out, Values values, ByteOrder order) {
    const std::optional<Bytes> bytes = first_items(values[4], values[5]);
    if (!bytes) return false;
    const std::size_t row_size = values[2].bits == 32 ? 32 : 16;
    out.push('\n');
    for (std::size_t offset = 0; offset < bytes->size(); offset += row_size) {
        out.append_until_nul(as_text(values[0].bytes().first(std::min<std::size_t>(values[0].bytes().size(), 256))));
        if (values[1].bits == 1) out.append("?: ");  // The row's address in the ring buffer.
        if (values[1].bits == 2) {
            out.hex(offset, 8);
            out.append(": ");
        }
        const Bytes row = bytes->subspan(offset, std::min(row_size, bytes->size() - offset));
        write_dump_row(out, row, row_size, at_most(SIZE_MAX, values[3].bits), values[6].is_true(), order);
        out.push('\n');
    }
    return true;
}

const Node* stack_trace(const HelperCall& call) {
    return call.text([&environment = call.environment](Values values, TextBuffer& out) {
        const Abi abi = environment.abi();
        const Bytes longs = values[0].bytes();
        out.append("STACK:\n");
        for (std::size_t offset = abi.long_size; offset + abi.long_size <= longs.size(); offset += abi.long_size) {
            const std::uint64_t frame = load(&longs[offset], abi.long_size, abi.order);
            if (frame == 0) break;
            out.append("=> ");
            environment.write_symbol(out, frame, SymbolForm::Offset);
            out.push('\n');
        }
        return true;
    });
}

const Node* field_macro(const HelperCall& call, std::string_view name) {
    take_prefix(name, "rel_");
    if (name == "str") return call[0];
    if (name == "dynamic_array" || name == "sockaddr") {
        return call.builder.convert(call[0], call.builder.pointer_to(kVoid));
    }
    if (name == "dynamic_array_len") {
        return call.number(CType::integer(4, false), [](Values values) { return values[0].bytes().size(); });
    }
    if (name == "bitmask" || name == "cpumask") {
        const bool as_list = name == "cpumask" && !call.environment.is_kernel();
        return call.text([as_list, abi = call.builder.abi()](Values values, TextBuffer& out) {
            return write_bitmap(out, values[0].bytes(), 8 * values[0].bytes().size(), as_list, abi);
        });
    }
    return name == "stacktrace" ? stack_trace(call) : nullptr;
}

/// The arguments from `format` on are those of printf. An argument that is not known spoils only itself.
const Node* formatted(const HelperCall& call, std::size_t format) {
    if (call[format]->op != Op::String) throw SyntaxError("a format is not a string");
    auto pieces = bind_arguments(call.builder, *call[format], std::span{call.arguments}.subspan(format + 1));
    // Raw values can come from fields that the arguments' trees have lost.
    Nodes operands = call.arguments;
    for (const Piece& piece : pieces) {
        for (const Field* field : piece.fields) operands.push_back(call.builder.field(*field));
    }
    return call.builder.text_call(std::move(operands), [pieces = std::move(pieces), &environment = call.environment](
                                                           Context& context, TextBuffer& out) {
        if (!context.failed) write_pieces(out, pieces, context, environment);
    });
}

const Node* add_to_scratch(const HelperCall& call, const Node* text) {
    return call.builder.add({.op = Op::Call,
                             .type = kVoid,
                             .children = {text},
                             .call =
                                 [text, &environment = call.environment](Context& context) {
                                     TextBuffer out;
                                     write_string(out, *text, context, environment);
                                     append_to_scratch(context, out.view());
                                     return Value{};
                                 },
                             .reads_more = true});
}

}  // namespace

const Node* call_trace_macro(const HelperCall& call) {
    const ByteOrder order = call.builder.abi().order;
    if (std::string_view name = call.name; take_prefix(name, "__get_") && call.arguments.size() == 1) {
        return field_macro(call, name);
    }
    if (call.is("__print_hex", 2) || call.is("__print_hex_str", 2)) {
        return call.text([separator = call.name.ends_with("str") ? "" : " "](Values values, TextBuffer& out) {
            const std::optional<Bytes> bytes = first_items(values[0], values[1]);
            if (bytes) out.hex_bytes(*bytes, separator);
            return bytes.has_value();
        });
    }
    if (call.is("__print_array", 3)) {
        return call.text([order](Values values, TextBuffer& out) {
            return write_array(out, first_items(values[0], values[1], values[2].bits & 15U), values[2].bits, order);
        });
    }
    if (call.is("__print_dynamic_array", 2)) {
        return call.text([order](Values values, TextBuffer& out) {
            return write_array(out, values[0].bytes(), values[1].bits, order);
        });
    }
    if (call.is("__print_hex_dump", 7)) {
        return call.text([order](Values values, TextBuffer& out) { return write_hex_dump(out, values, order); });
    }
    if (call.name == "__sprintf" && !call.arguments.empty()) return formatted(call, 0);
    if (call.name == "trace_seq_printf" && call.arguments.size() >= 2) return add_to_scratch(call, formatted(call, 1));
    if (call.is("trace_seq_puts", 2)) return add_to_scratch(call, call[1]);
    if (call.is("trace_seq_buffer_ptr", 1)) return call.builder.call(call.builder.string_type(), {}, scratch_position);
    return nullptr;
}

}  // namespace traceevt
