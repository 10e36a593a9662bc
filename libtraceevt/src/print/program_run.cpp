// Runs a Program's steps, for one record or for many.
#include "base/limits.hpp"
#include "print/program.hpp"

namespace traceevt {

template <class Visit>
auto Program::with_code(Code code, const Visit& visit) {
    switch (code) {
        case Code::Signed: return visit(std::integral_constant<Code, Code::Signed>{});
        case Code::Unsigned: return visit(std::integral_constant<Code, Code::Unsigned>{});
        case Code::Hex: return visit(std::integral_constant<Code, Code::Hex>{});
        case Code::Address: return visit(std::integral_constant<Code, Code::Address>{});
        case Code::Character: return visit(std::integral_constant<Code, Code::Character>{});
        case Code::InlineString: return visit(std::integral_constant<Code, Code::InlineString>{});
        case Code::LocatedString: return visit(std::integral_constant<Code, Code::LocatedString>{});
        case Code::Remembered: return visit(std::integral_constant<Code, Code::Remembered>{});
        case Code::IfLonger: return visit(std::integral_constant<Code, Code::IfLonger>{});
        default: return visit(std::integral_constant<Code, Code::General>{});
    }
}

template <Program::Code kCode, ByteOrder kOrder>
char* Program::convert(const Step& step, Bytes payload, char* at, std::size_t most, TextCache& cache) {
    if constexpr (kCode == Code::General) return nullptr;
    if constexpr (kCode == Code::IfLonger) return payload.size() < step.detail ? at : nullptr;
    if constexpr (kCode == Code::InlineString)
        return write_until_nul(at, as_text({payload.data() + step.operand.offset, step.detail}));

    const std::uint64_t value = step.operand.read(payload.data(), kOrder);
    if constexpr (kCode == Code::Signed) {
        if (value < digits::kHundredMillion || value >> 63 == 0) [[likely]] {
            return write_decimal(at, value, step.detail);
        }
        return write_decimal(write_text(at, "-"), 0 - value, std::max(2U, step.detail) - 1);
    }
    if constexpr (kCode == Code::Unsigned) return write_decimal(at, value, step.detail);
    if constexpr (kCode == Code::Hex) return write_hex(at, value, step.detail);
    if constexpr (kCode == Code::Address)
        return value == 0 ? write_text(at, "(nil)") : write_hex(write_text(at, "0x"), value);
    if constexpr (kCode == Code::Character) return std::fill_n(at, 1, static_cast<char>(value));
    if constexpr (kCode == Code::Remembered) return cache.copy(step.detail, value, at, most);

    const std::size_t offset = value & 0xffffU;
    const std::uint64_t size = value >> 16;
    if (size > std::min<std::size_t>(most, kLongestInlineString) || offset + size > payload.size()) return nullptr;
    return write_until_nul(at, as_text(payload.subspan(offset, static_cast<std::size_t>(size))));
}

void Program::run_slow_step(const Step& step, Context& context, TextBuffer& out) const {
    const auto general = [&](TextBuffer& text) { write_piece(text, *step.piece, context, *environment_); };
    const std::uint64_t operand = step.operand.read(context.payload.data(), context.order);
    if (step.code == Code::Remembered) return environment_->cache.write(step.detail, operand, out, general);
    if (step.code == Code::Integer)
        return write_integer(out, step.piece->conversion, operand, environment_->is_kernel());
    general(out);
}

template <ByteOrder kOrder>
void Program::run(Context& context, TextBuffer& out) const {
    const Bytes payload = context.payload;
    const char* literals = literals_.data();
    TextCache& cache = environment_->cache;
    const std::size_t start = out.size();
    char* at = out.room(room_);
    for (const Step* step = steps_.data();; ++step) {
        at = write_padded<16>(at, literals + step->literal, step->literal_size);
        if (step->code == Code::End) return out.commit(at);
        char* end = with_code(step->code, [&](auto code) __attribute__((always_inline)) {
            return convert<code(), kOrder>(*step, payload, at, TextCache::kLongestText, cache);
        });
        if (end != nullptr) [[likely]] {
            at = end;
            continue;
        }
        out.commit(at);
        run_slow_step(*step, context, out);
        if (out.size() - start > limits::kEventText) return out.push('?');
        at = out.room(room_);
    }
}

template void Program::run<ByteOrder::Little>(Context&, TextBuffer&) const;
template void Program::run<ByteOrder::Big>(Context&, TextBuffer&) const;

char* Program::run_slow_step(const Step& step, Row& row, char* at, Context& context, TextBuffer& scratch) const {
    context.payload = row.payload;
    context.time = row.time;
    context.scratch_used = row.scratch_used;
    context.inner_text = row.inner_text;
    scratch.clear();
    run_slow_step(step, context, scratch);
    row.scratch_used = static_cast<std::uint16_t>(context.scratch_used);
    row.inner_text = static_cast<std::uint32_t>(std::min(context.inner_text, limits::kEventText + 1));
    row.is_cut = scratch.size() > static_cast<std::size_t>(row.start + step.reach - at);
    return row.is_cut ? at : write_padded(at, scratch.view().data(), scratch.size());
}

template <Program::Code kCode, ByteOrder kOrder>
std::size_t Program::run_step(const Step& planned, Row* first, bool drops_newline, Context& context,
                              TextBuffer& scratch) const {
    // Text could overwrite anything, for all that the compiler knows. Copies of our own can stay in registers.
    const Step step = planned;
    const char* literal = literals_.data() + step.literal;
    TextCache& cache = environment_->cache;
    std::array<char, 16> literal_start;  // NOLINT(*-member-init): filled at once.
    std::memcpy(literal_start.data(), literal, literal_start.size());
    // The literal after the last conversion is not worth a pass of its own.
    const Step& next = (&planned)[1];
    const bool is_last = next.code == Code::End;
    const char* ending = literals_.data() + next.literal;
    const std::size_t ending_size = next.literal_size;
    const bool can_drop =
        drops_newline && (ending_size == 0 ? kCode >= Code::Character : ending[ending_size - 1] == '\n');
    std::size_t cut = 0;
    for (Row* row = first; row != nullptr; row = row->next) {
        const Bytes payload = row->payload;
        const char* limit = row->start + step.reach;
        char* at = row->end;
        std::memcpy(at, literal_start.data(), literal_start.size());
        if (step.literal_size > literal_start.size()) write_padded(at, literal, step.literal_size);
        at += step.literal_size;
        char* end = convert<kCode, kOrder>(step, payload, at, static_cast<std::size_t>(limit - at), cache);
        if constexpr (kCode >= Code::LocatedString) {
            if (end == nullptr) [[unlikely]] {
                const bool was_cut = row->is_cut;
                end = was_cut ? at : run_slow_step(planned, *row, at, context, scratch);
                cut += row->is_cut && !was_cut ? 1U : 0U;
            }
        }
        if (is_last) {
            end = write_padded<16>(end, ending, ending_size);
            if (can_drop && end != row->start && end[-1] == '\n') --end;
        }
        row->end = end;
    }
    return cut;
}

std::size_t Program::write_rows(Row* first, bool drops_newline, Context& context, TextBuffer& scratch) const {
    std::size_t cut = 0;
    for (const Step* step = steps_.data(); step->code != Code::End; ++step) {
        cut += with_code(step->code, [&](auto code) {
            return context.order == ByteOrder::Little
                       ? run_step<code(), ByteOrder::Little>(*step, first, drops_newline, context, scratch)
                       : run_step<code(), ByteOrder::Big>(*step, first, drops_newline, context, scratch);
        });
    }
    return cut;
}

}  // namespace traceevt
