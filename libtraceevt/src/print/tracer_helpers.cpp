#include "base/strings.hpp"
#include "catalog/parts.hpp"
#include "print/blk_text.hpp"
#include "print/bprint.hpp"
#include "print/function_arguments.hpp"
#include "print/helpers.hpp"
#include "print/piece.hpp"

namespace traceevt {
namespace {

using Values = HelperCall::Values;

/// `__frames(longs, count, is_user, with_offsets)`. A stack's record is as long as its frames, whatever its format
/// says.
const Node* frames(const HelperCall& call) {
    return call.text([&environment = call.environment](Values values, TextBuffer& out) {
        const Abi abi = environment.abi();
        const Bytes longs = values[0].bytes();
        const std::size_t count = at_most(longs.size() / abi.long_size, values[1].bits);
        for (std::size_t i = 0; i < count; ++i) {
            const std::uint64_t frame = load(&longs[i * abi.long_size], abi.long_size, abi.order);
            if (narrowed(frame, abi.long_size, true) == UINT64_MAX || (frame == 0 && values[2].is_true())) break;
            if (!values[2].is_true()) {
                write_frame(out, frame, frame, environment, values[3].is_true());
                continue;
            }
            out.append("\n =>  <");
            out.hex(frame, 2U * abi.long_size);
            out.push('>');
        }
        return true;
    });
}

/// What a system call's user pointer led to, and the size that the call gave.
bool write_user_buffer(Values values, TextBuffer& out) {
    const Bytes bytes = values[0].bytes();
    const bool cut = bytes.size() < values[1].bits;
    out.append(" (");
    out.hex_bytes(bytes, ":");
    out.append(cut ? ", ...)" : ")");
    if (std::ranges::none_of(as_text(bytes), is_printable)) return true;
    out.append(" \"");
    for (const char c : as_text(bytes)) out.push(is_printable(c) ? c : '.');
    out.append(cut ? "\"..." : "\"");
    return true;
}

/// As `-R` shows an array: as text if it can be, or byte by byte.
bool write_raw_array(Values values, TextBuffer& out) {
    const std::string_view text = until_nul(as_text(values[0].bytes()));
    if (values[1].is_true() && std::ranges::all_of(text, [](char c) { return is_printable(c) || is_space(c); })) {
        out.append(text);
    } else {
        out.append("ARRAY[");
        out.hex_bytes(values[0].bytes(), ", ");
        out.push(']');
    }
    return true;
}

const Node* raw_array(const HelperCall& call) {
    Node node = *call.text(write_raw_array);
    node.weight = 1;  // The builder adds that of the children again.
    node.needs_no_table = call[0]->uncast().op == Op::Bytes && call[1]->is_constant();
    return call.builder.add(std::move(node));
}

const Node* symbol_helper(const HelperCall& call) {
    Environment& environment = call.environment;
    if (call.is("__frame", 1)) {
        return call.text([&environment](Values values, TextBuffer& out) {
            environment.write_symbol(out, values[0].bits, SymbolForm::Frame);
            return true;
        });
    }
    if (call.is("__has_symbol", 1)) {
        return call.number(kInt,
                           [&environment](Values values) { return environment.symbol(values[0].bits) ? 1U : 0U; });
    }
    if (call.is("__symbol_offset", 1)) {
        return call.number(kUInt64, [&environment](Values values) {
            const std::optional<Symbol> symbol = environment.symbol(values[0].bits);
            return symbol ? std::optional{values[0].bits - symbol->address} : std::nullopt;
        });
    }
    if (call.is("__guest_function", 2)) {
        return call.text([&environment](Values values, TextBuffer& out) {
            const auto guest = environment.guests.find(static_cast<std::int32_t>(values[0].bits));
            const auto symbol =
                guest == environment.guests.end() ? std::nullopt : guest->second->symbol(values[1].bits);
            if (!symbol) return true;
            out.push(' ');
            out.append(symbol->name);
            if (symbol->address == values[1].bits) return true;
            out.push('+');
            out.prefixed_hex(values[1].bits - symbol->address);
            return true;
        });
    }
    return call.is("__frames", 4) ? frames(call) : nullptr;
}

/// `__if_longer(size, text)`: the text, if the record has at least that many bytes.
const Node* if_longer(const HelperCall& call) {
    const std::uint64_t size = call[0]->value & UINT32_MAX;
    const auto write = [size, text = call[1]](Context& context, TextBuffer& out) {
        if (context.payload.size() >= size) text->text_call(context, out);
    };
    return call.builder.add({.op = Op::TextCall,
                             .type = call.builder.string_type(),
                             .children = {call[1]},
                             .value = size,
                             .text_call = write,
                             .reads_more = true});
}

/// These are hot, so they read their two operands themselves.
template <class Writer>
const Node* address_and_bytes(const HelperCall& call) {
    return call.builder.text_call(
        call.arguments, [writer = std::make_shared<Writer>(call.environment), address = call[0], bytes = call[1]](
                            Context& context, TextBuffer& out) {
            const std::uint64_t key = evaluate(*address, context).bits;
            const Bytes data = evaluate(*bytes, context).bytes();
            if (!context.failed) writer->write(out, key, data);
        });
}

}  // namespace

const Node* call_tracer_helper(const HelperCall& call) {
    if (call.is("__bprint", 2)) return address_and_bytes<PackedPrinter>(call);
    if (call.is("__arguments", 2)) return address_and_bytes<ArgumentPrinter>(call);
    if (call.is("__if_longer", 2) && call[0]->is_constant() && call[1]->op == Op::TextCall) return if_longer(call);
    if (call.is("__user_buffer", 2)) return call.text(write_user_buffer);
    if (call.is("__raw_array", 2)) return raw_array(call);
    if (call.is("__slot", 1)) return call.builder.convert(call[0], CType::integer(call[0]->type.size, false));
    if (call.is("__record_time", 0)) {
        return call.builder.call(kUInt64, {}, [](const Context& context) { return Value{context.time}; });
    }
    if (call.is("__from_offset", 1)) {
        const Node* record =
            call.builder.add({.op = Op::Record, .type = call.builder.string_type(), .reads_more = true});
        return call.builder.binary(Op::Add, record, call[0]);
    }
    if (call.is("__not_recorded", 1)) return call.builder.unknown(call[0]->text);
    if (call.is("__contains", 2)) {
        return call.number(kInt, [](Values values) {
            return until_nul(as_text(values[0].bytes())).contains(until_nul(as_text(values[1].bytes()))) ? 1U : 0U;
        });
    }
    if (call.is("__blk", 0) && &call.type == parts_of(call.environment.catalog()).blk_type) {
        return call.builder.text_call(
            {}, [&catalog = call.environment.catalog(), &type = call.type](Context& context, TextBuffer& out) {
                context.failed = !write_blk_record(out, context.task_names != nullptr ? *context.task_names : catalog,
                                                   type, context.payload);
            });
    }
    return symbol_helper(call);
}

}  // namespace traceevt
