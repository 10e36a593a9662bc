// Lowers a print format to steps.
#include "print/program.hpp"

#include "print/pointer_forms.hpp"

namespace traceevt {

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
    plan_rows();
}

/// Of a step that needs no more than the room that is set aside. For any other, what most of them need.
std::size_t Program::widest_text(const Step& step) {
    switch (step.code) {
        case Code::End:
        case Code::IfLonger: return 0;
        case Code::Character: return 1;
        case Code::InlineString: return step.detail;
        case Code::General: return 4 * kNumberRoom;
        default: return kNumberRoom;
    }
}

void Program::plan_rows() {
    constexpr std::size_t kSpare = 96;
    std::size_t reach = kSpare;
    for (Step& step : steps_) {
        reach = std::min(reach + step.literal_size + widest_text(step), kWidestRow);
        step.reach = static_cast<std::uint32_t>(reach);
    }
    // An odd number of cache lines, so that rows do not crowd into a few of the cache's sets.
    const std::size_t room = (((reach + 2 * kCopyStep) / kCacheLine + 1) | 1U) * kCacheLine;
    const auto general = static_cast<std::size_t>(std::ranges::count(steps_, Code::General, &Step::code));
    if (room <= kWidestRow && 2 * general < steps_.size() - 1) row_room_ = room;
}

bool Program::keep_only_look_ups() {
    std::erase_if(steps_, [](const Step& step) {
        if (step.code == Code::General) return step.piece->value->needs_no_table;
        return step.code != Code::End && step.code != Code::Remembered && step.code != Code::IfLonger;
    });
    for (Step& step : steps_) step.literal_size = 0;
    row_room_ = 0;
    return steps_.size() > 1;
}

std::size_t Program::add_look_up_keys(std::vector<Slice>& keys) const {
    std::size_t size = SIZE_MAX;
    for (const Step& step : steps_) {
        if (step.code == Code::General) size = 0;
        if (step.code == Code::IfLonger) size = std::min<std::size_t>(size, step.detail);
        if (step.code == Code::Remembered && std::ranges::count(keys, step.operand) == 0) keys.push_back(step.operand);
    }
    return size;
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

}  // namespace traceevt
