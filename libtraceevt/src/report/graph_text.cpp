#include "report/graph_text.hpp"

#include "catalog/parts.hpp"
#include "report/line_notes.hpp"

namespace traceevt {
namespace {

using Results = GraphOptions::Results;

char mark_of(std::uint64_t duration, bool as_kernel) {
    const auto over = [&](std::uint64_t limit) { return duration > limit ? 1U : 0U; };
    unsigned size = over(10 * kMicrosecond) + over(100 * kMicrosecond) + over(kMillisecond);
    if (duration > 10 * kMillisecond) [[unlikely]] {
        size += 1 + over(100 * kMillisecond) + over(kSecond);
    }
    return (as_kernel ? " +!#*@$" : " +!###$")[size];
}

}  // namespace

GraphText::GraphText(Environment& environment, const GraphFields& graph, const GraphOptions& options)
    : environment_(&environment),
      graph_(&graph),
      options_(options),
      as_kernel_(environment.is_kernel()),
      // The kernel shows them only when it is asked to.
      shows_results_(graph.exit_kind().extra && options.results != Results::Skipped &&
                     (!as_kernel_ || options.results != Results::Usual)),
      arguments_(environment),
      calls_owner_(environment.cache.new_owner()) {}

void GraphText::write_blank(TextBuffer& out, std::size_t depth) const {
    char* at = write_spaces<16>(out.room(2 * depth + 3 * kCopyStep), as_kernel_ ? 14 : 13);
    out.commit(write_spaces<2 * kCopyStep>(write_text(at, "|"), 2 * depth + 2));
}

void GraphText::write_duration(TextBuffer& out, std::uint64_t duration, std::size_t depth) const {
    char* at = out.room(2 * depth + 4 * kCopyStep);
    *at++ = mark_of(duration, as_kernel_);
    char* number = write_text(at, " ");
    at = write_decimal(number, duration / kMicrosecond);
    if (const std::ptrdiff_t digits = at - number; digits < 7) {
        at = write_fixed_decimal(write_text(at, "."), static_cast<std::uint32_t>(duration % kMicrosecond), 3);
        if (as_kernel_) at -= std::max<std::ptrdiff_t>(0, digits - 4);
    }
    const std::ptrdiff_t spare = std::max<std::ptrdiff_t>(0, (as_kernel_ ? 8 : 7) - (at - number));
    at = write_spaces<8>(write_text(at, " us "), static_cast<std::size_t>(spare));
    out.commit(write_spaces<2 * kCopyStep>(write_text(at, "|"), 2 * depth + 2));
}

void GraphText::write_call(TextBuffer& out, const Record& record, const GraphFields::Kind& kind) {
    const bool has_arguments = kind.printed_arguments != nullptr ||
                               (kind.arguments && record.size >= *kind.arguments + environment_->abi().long_size);
    if (has_arguments) return spell_call(out, record, kind, true);
    environment_->cache.write(calls_owner_, graph_->read(kind.function, record.data), out,
                              [&](TextBuffer& text) { spell_call(text, record, kind, false); });
}

void GraphText::spell_call(TextBuffer& out, const Record& record, const GraphFields::Kind& kind, bool recorded) {
    const std::uint64_t function = graph_->read(kind.function, record.data);
    const bool has_prototype = kind.arguments && (recorded || !as_kernel_) && kind.printed_arguments == nullptr;
    if (!std::exchange(has_asked_for_tables_, true) && has_prototype) {
        parts_of(environment_->catalog()).symbols.make_unless_busy();
        for (const auto& btf : *parts_of(environment_->catalog()).btf) std::ignore = btf->find(Btf::Kind::Function, {});
    }
    environment_->write_symbol(out, function, SymbolForm::Name);
    out.push('(');
    if (kind.printed_arguments != nullptr) out.append(kind.printed_arguments->text(record.payload()).value_or(""));
    if (has_prototype)
        arguments_.write(out, function, record.payload().subspan(std::min<std::size_t>(*kind.arguments, record.size)));
    out.push(')');
}

void GraphText::write_result(TextBuffer& out, const std::byte* exit) const {
    const std::uint8_t size = environment_->abi().long_size;
    const std::uint64_t value = graph_->read(graph_->exit_kind().extra.value_or(Slice{}), exit);
    // A function that returns an `int` may leave the top half of the register clear.
    const std::uint64_t as_signed = narrowed(value, as_kernel_ && value >> 32 == 0 ? 4 : size, true);
    const bool is_error = 0 - as_signed - 1 < 4095;
    out.append("ret=");
    const bool decimal = options_.results == Results::Decimal || (options_.results != Results::Hex && is_error);
    if (decimal) {
        out.integer(as_signed, true);
    } else {
        out.prefixed_hex(value);
    }
}

void GraphText::write_depth(TextBuffer& out, std::size_t depth) const {
    out.append(" (");
    out.decimal(depth);
    out.push(')');
}

void GraphText::write_kernel_comment(TextBuffer& out, std::optional<std::uint64_t> function,
                                     std::optional<std::uint64_t> caller, const std::byte* exit) {
    const bool result = shows_results_ && exit != nullptr;
    if (!function && !caller && !result) return;
    out.append(" /*");
    if (function) {
        out.push(' ');
        environment_->write_symbol(out, *function, SymbolForm::Name);
    }
    if (caller) {
        out.append(" <-");
        environment_->write_symbol(out, *caller, SymbolForm::Offset);
    }
    if (result) {
        out.push(' ');
        write_result(out, exit);
    }
    out.append(" */");
}

[[gnu::flatten]] void GraphText::write_entry(TextBuffer& out, const Record& record, const GraphFields::Kind& kind) {
    const auto* exit = record.has(Record::Folded) ? record.annotation<FoldedExit>().payload : nullptr;
    const std::size_t depth = graph_->depth(kind, record.data);
    const auto caller = kind.extra ? std::optional{graph_->read(*kind.extra, record.data)} : std::nullopt;
    if (exit != nullptr) {
        write_duration(out, graph_->duration(exit), depth);
    } else {
        write_blank(out, depth);
    }
    write_call(out, record, kind);
    if (exit != nullptr) out.push(';');
    if (as_kernel_) {
        if (exit == nullptr) out.append(" {");
        return write_kernel_comment(out, std::nullopt, caller, exit);
    }
    if (options_.depth && exit != nullptr) write_depth(out, depth);
    if (caller) {
        out.append(" /* <-");
        environment_->write_symbol(out, *caller, SymbolForm::Name);
        out.append(" */");
    }
    if (exit == nullptr) out.append(" {");
    if (options_.depth && exit == nullptr) write_depth(out, depth);
    if (exit == nullptr || !shows_results_) return;
    out.append(" (");
    write_result(out, exit);
    out.push(')');
}

[[gnu::flatten]] void GraphText::write_exit(TextBuffer& out, const Record& record, bool names_function) {
    const GraphFields::Kind& kind = graph_->exit_kind();
    const std::size_t depth = graph_->depth(kind, record.data);
    write_duration(out, graph_->duration(record.data), depth);
    out.push('}');
    const bool named = names_function || options_.tails || (as_kernel_ && shows_results_);
    const auto function = named ? std::optional{graph_->read(kind.function, record.data)} : std::nullopt;
    if (as_kernel_) return write_kernel_comment(out, function, std::nullopt, record.data);
    if (named) write_kernel_comment(out, function, std::nullopt, nullptr);
    if (options_.depth) write_depth(out, depth);
    if (!shows_results_) return;
    out.append(" (");
    write_result(out, record.data);
    out.push(')');
}

}  // namespace traceevt
