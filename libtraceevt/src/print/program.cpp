#include "print/program.hpp"

#include "base/limits.hpp"
#include "print/pointer_forms.hpp"

namespace traceevt {
namespace {

constexpr std::uint32_t kLongestInlineString = 256;

}  // namespace

Program::Program(Environment& environment, PrintFormat format)
    : environment_(&environment), format_(std::move(format)) {
    for (const Piece& piece : format_.pieces()) {
        Step step = lowered(piece);
        step.piece = &piece;
        step.literal = static_cast<std::uint32_t>(literals_.size());
        step.literal_size = static_cast<std::uint32_t>(piece.literal.size());
        literals_ += piece.literal;
        room_ +=
            piece.literal.size() + (step.code == Code::Remembered ? TextCache::kLongestText : kLongestInlineString);
        const std::size_t end =
            step.code == Code::InlineString ? step.operand.offset + step.detail : step.operand.end();
        needed_size_ = std::max(needed_size_, end);
        steps_.push_back(step);
    }
    if (steps_.empty()) steps_.push_back({.code = Code::End});
    literals_.append(kCopyStep, '\0');
}

bool Program::keep_only_look_ups() {
    std::erase_if(steps_, [](const Step& step) {
        return step.code != Code::End && step.code != Code::Remembered && step.code != Code::IfLonger &&
               step.code != Code::General;
    });
    for (Step& step : steps_) step.literal_size = 0;
    return steps_.size() > 1;
}

Program::Step Program::lowered_number(const Piece& piece, const Slice& operand) const {
    const Conversion& conversion = piece.conversion;
    if (conversion.type == 'p') {
        if (conversion.has_flags() || conversion.width >= 0) return {};
        const std::uint32_t digits = 2U * conversion.size;
        return {.operand = operand, .detail = digits, .code = environment_->is_kernel() ? Code::Hex : Code::Address};
    }
    if (conversion.type == 'c')
        return conversion.width < 0 ? Step{.operand = operand, .code = Code::Character} : Step{};
    const bool zeros_only = !conversion.left && !conversion.plus && !conversion.space && !conversion.alternate &&
                            conversion.precision < 0 && (conversion.zero || conversion.width < 0);
    const auto digits = static_cast<std::uint32_t>(std::max(1, conversion.width));
    Code code = Code::Integer;
    if (zeros_only && conversion.type == 'x' && digits <= 16) code = Code::Hex;
    if (zeros_only && conversion.type == 'u' && digits <= 8) code = Code::Unsigned;
    if (zeros_only && conversion.is_signed() && digits <= 8) code = Code::Signed;
    return {.operand = operand, .detail = digits, .code = code};
}

Program::Step Program::lowered(const Piece& piece) {
    if (piece.value == nullptr) return {.code = Code::End};
    if (piece.width != nullptr || piece.precision != nullptr) return {};
    const Conversion& conversion = piece.conversion;
    const Node& value = *piece.value;
    const bool plain_pointer = conversion.form.empty() || conversion.form == "x" || conversion.form == "K";
    if (conversion.type != 's' && plain_pointer) {
        const Node cut{
            .op = Op::Convert, .type = CType::integer(conversion.size, conversion.is_signed()), .children = {&value}};
        const std::optional<Slice> operand = Slice::of(cut, environment_->abi().order);
        return operand ? lowered_number(piece, *operand) : Step{};
    }
    if (value.op == Op::TextCall && value.value != 0 && conversion.type == 's' && conversion.width < 0) {
        return {.detail = static_cast<std::uint32_t>(value.value), .code = Code::IfLonger};
    }
    // The text of a value that is not known depends on the fields that are shown in its place.
    const Field* field = value.field != nullptr || piece.fields.empty() ? value.field : piece.fields[0];
    const auto is_the_number = [&](const Field* shown) { return shown == field && shown->is_number(); };
    if (!value.reads_more && std::ranges::all_of(piece.fields, is_the_number)) {
        const Node whole{.op = Op::Load,
                         .type = CType::integer(field == nullptr ? 1 : field->size, false),
                         .value = field == nullptr ? 0 : field->offset};
        return {.operand = Slice::of(whole, environment_->abi().order).value_or(Slice{}),
                .detail = environment_->cache.new_owner(),
                .code = Code::Remembered};
    }
    if (conversion.type != 's' || value.uncast().op != Op::Bytes || conversion.width >= 0 ||
        conversion.precision >= 0) {
        return {};
    }
    if (field->storage == Field::Storage::Dynamic) {
        const Field location{.offset = field->offset, .size = 4, .value_size = 4, .order = field->order};
        return {.operand = Slice::of(location), .code = Code::LocatedString};
    }
    if (field->storage != Field::Storage::Inline || field->size > kLongestInlineString) return {};
    return {.operand = {.offset = field->offset}, .detail = field->size, .code = Code::InlineString};
}

char* Program::try_quickly(const Step& step, const Context& context, char* at, ByteOrder order) const {
    const Bytes payload = context.payload;
    if (step.code == Code::Remembered)
        return environment_->cache.copy(step.detail, step.operand.read(payload.data(), order), at);
    if (step.code == Code::IfLonger) return payload.size() < step.detail ? at : nullptr;
    if (step.code != Code::LocatedString) return nullptr;
    const std::uint64_t location = step.operand.read(payload.data(), order);
    const std::size_t offset = location & 0xffffU;
    const std::uint64_t size = location >> 16;
    if (size > kLongestInlineString || offset + size > payload.size()) return nullptr;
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
    const std::byte* payload = context.payload.data();
    const char* literals = literals_.data();
    const std::size_t start = out.size();
    char* at = out.room(room_);
    for (const Step* step = steps_.data();; ++step) {
        at = write_padded(at, literals + step->literal, step->literal_size);
        switch (step->code) {
            case Code::End: return out.commit(at);
            case Code::Signed: {
                const std::uint64_t value = step->operand.read(payload, kOrder);
                if (value >> 63 == 0) {
                    at = write_decimal(at, value, step->detail);
                } else {
                    at = write_decimal(write_text(at, "-"), 0 - value, std::max(2U, step->detail) - 1);
                }
                break;
            }
            case Code::Unsigned: at = write_decimal(at, step->operand.read(payload, kOrder), step->detail); break;
            case Code::Hex: at = write_hex(at, step->operand.read(payload, kOrder), step->detail); break;
            case Code::Address: {
                const std::uint64_t address = step->operand.read(payload, kOrder);
                at = address == 0 ? write_text(at, "(nil)") : write_hex(write_text(at, "0x"), address);
                break;
            }
            case Code::Character: *at++ = static_cast<char>(step->operand.read(payload, kOrder)); break;
            case Code::InlineString:
                at = write_until_nul(at, as_text({payload + step->operand.offset, step->detail}));
                break;
            default:
                if (char* end = try_quickly(*step, context, at, kOrder)) {
                    at = end;
                    break;
                }
                out.commit(at);
                run_slow_step(*step, context, out);
                if (out.size() - start > limits::kEventText) return out.push('?');
                at = out.room(room_);
        }
    }
}

template void Program::run<ByteOrder::Little>(Context&, TextBuffer&) const;
template void Program::run<ByteOrder::Big>(Context&, TextBuffer&) const;

}  // namespace traceevt
