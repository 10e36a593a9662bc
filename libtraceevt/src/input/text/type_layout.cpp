#include "input/text/type_layout.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/limits.hpp"
#include "schema/common_fields.hpp"

namespace traceevt::text {
namespace {

/// `{0}` in the last two stands for the field's name.
struct Declaration {
    std::string_view c_type;
    std::uint32_t size;
    bool is_signed;
    std::string_view conversion;
    std::string_view arguments = "REC->{0}";
};

Declaration declaration_of(const FieldFacts& field) {
    switch (field.shape) {
        case Shape::Int: return {"int {0}", 4, true, "%d"};
        case Shape::Long: return {"long {0}", 8, true, "%ld"};
        case Shape::Unsigned: return {"unsigned long {0}", 8, false, "%lu"};
        case Shape::Address: return {"void * {0}", 8, false, "%p"};
        case Shape::Device: return {"dev_t {0}", 4, false, "%d,%d", "REC->{0} >> 20, REC->{0} & 0xfffff"};
        case Shape::TaskState:
            return {"long {0}", 8, true, "%s%s",
                    R"(REC->{0} & 0xff ? __print_flags(REC->{0} & 0xff, "|", {{1, "S"}}, {{2, "D"}}, {{4, "T"}}, )"
                    R"({{8, "t"}}, {{16, "X"}}, {{32, "Z"}}, {{64, "P"}}, {{128, "I"}}) : "R", )"
                    R"(REC->{0} & 0x100 ? "+" : "")"};
        case Shape::SoftIrq:
            return {"unsigned int {0}", 4, false, "%s",
                    R"(__print_symbolic(REC->{0}, {{0, "HI"}}, {{1, "TIMER"}}, {{2, "NET_TX"}}, {{3, "NET_RX"}}, )"
                    R"({{4, "BLOCK"}}, {{5, "IRQ_POLL"}}, {{6, "TASKLET"}}, {{7, "SCHED"}}, {{8, "HRTIMER"}}, )"
                    R"({{9, "RCU"}}))"};
        case Shape::TimerContext:
            return {"int {0}", 4, true, "%s",
                    R"(__print_symbolic(REC->{0}, {{0, "irq"}}, {{1, "thread"}}, {{2, "user-ret"}}))"};
        case Shape::Registers: return {"unsigned long {0}[6]", 48, false, "%s", "__print_array(REC->{0}, 6, 8)"};
        case Shape::Function: return {"unsigned long {0}", 8, false, "%ps"};
        case Shape::Stack: return {"unsigned long {0}[]", 0, false, "%s", R"("...")"};
        case Shape::Guessed:
            if ((field.readings & (kAsSigned | kAsUnsigned)) == 0) return {"void * {0}", 8, false, "%p"};
            if ((field.readings & kAsHex) != 0) return {"unsigned long {0}", 8, false, "0x%lx"};
            if ((field.readings & kAsSigned) != 0) return {"long {0}", 8, true, "%ld"};
            return {"unsigned long {0}", 8, false, "%lu"};
        default: return {"__data_loc char[] {0}", 4, false, "%s", "__get_str({0})"};
    }
}

std::string field_line(std::string_view declaration, std::uint32_t offset, std::uint32_t size, bool is_signed = false) {
    return fmt::format("\tfield:{};\toffset:{};\tsize:{};\tsigned:{:d};\n", declaration, offset, size, is_signed);
}

}  // namespace

bool FieldFacts::takes(const Value& value) const {
    std::uint64_t number = 0;
    return value.shape == shape &&
           (shape != Shape::Guessed || readings == 0 || (readings_of(value.text, number) & readings) == readings);
}

[[gnu::always_inline]] inline FieldFacts& TypeLayout::field_named(std::string_view key, std::size_t hint, Shape shape,
                                                                  std::uint64_t file_offset) {
    if (const FieldFacts* known = find(key, hint)) return fields_[static_cast<std::size_t>(known - fields_.data())];
    if (fields_.size() == limits::kTextFields)
        throw Error(fmt::format("{} has more than the limit of {} fields", name_, limits::kTextFields));
    indexes_.emplace(key, fields_.size());
    return fields_.emplace_back(FieldFacts{std::string{key}, file_offset, shape});
}

void TypeLayout::see(const Item& item, std::uint64_t file_offset) {
    if (count_++ == 0) {
        name_ = item.event->name;
        system_ = item.event->system;
        first_offset_ = file_offset;
        is_unnamed_ = item.is_unnamed;
    }
    std::size_t place = 0;
    for (const Value& value : item.body.values) {
        if (value.key.size() > limits::kTextNameSize || is_same(value.key.substr(0, 7), "common_")) continue;
        FieldFacts& field = field_named(value.key, place, value.shape, file_offset + place);
        ++place;
        if (std::exchange(field.last_event, count_) == count_) continue;
        ++field.count;
        if (value.shape != field.shape) field.shape = Shape::Text;
        std::uint64_t number = 0;
        if (field.shape == Shape::Guessed && field.readings != 0) field.readings &= readings_of(value.text, number);
    }
}

void TypeLayout::join(const TypeLayout& other) {
    if (other.first_offset_ < first_offset_) {
        system_ = other.system_;
        first_offset_ = other.first_offset_;
        is_unnamed_ = other.is_unnamed_;
    }
    count_ += other.count_;
    for (const FieldFacts& theirs : other.fields_) {
        FieldFacts& field = field_named(theirs.name, 0, theirs.shape, theirs.first_offset);
        field.first_offset = std::min(field.first_offset, theirs.first_offset);
        field.readings &= theirs.readings;
        field.count += theirs.count;
        if (theirs.shape != field.shape) field.shape = Shape::Text;
    }
}

bool TypeLayout::is_like_the_others(const Item& item) const {
    return std::ranges::all_of(fields_, [&](const FieldFacts& field) {
        const auto value = std::ranges::find(item.body.values, field.name, &Value::key);
        return value == item.body.values.end() ? field.count < count_
                                               : field.shape == Shape::Text || field.takes(*value);
    });
}

std::string TypeLayout::settle(std::uint16_t id, bool has_lazy_count) {
    // A stack has no size, so it comes last.
    std::ranges::sort(fields_, {}, [](const FieldFacts& field) {
        return std::tuple{field.shape == Shape::Stack, field.first_offset, field.name};
    });
    std::string text = fmt::format("name: {}\nID: {}\nformat:\n{}", name_, id, common::kFormatLines);
    text.pop_back();
    text += field_line(fmt::format("__data_loc char[] {}", is_unnamed_ ? common::kUnnamedBody : common::kBody),
                       kBodyOffset, 2);
    if (has_lazy_count) text += field_line("unsigned char common_preempt_lazy_count", kLazyCountOffset, 1);
    text += '\n';
    blank_.assign(16, '\0');
    store(reinterpret_cast<std::byte*>(blank_.data()), id, kPayloadOrder);
    std::string conversions;
    std::string arguments;
    for (FieldFacts& field : fields_) {
        indexes_[field.name] = static_cast<std::size_t>(&field - fields_.data());
        // Only a string can be marked as not there.
        const bool is_text =
            field.shape == Shape::Guessed && (field.readings & (kAsSigned | kAsUnsigned | kAsPointer)) == 0;
        if (is_text || field.shape == Shape::Unknown || (field.count < count_ && field.shape != Shape::Stack))
            field.shape = Shape::Text;
        const Declaration declared = declaration_of(field);
        blank_.resize(static_cast<std::size_t>(round_up(blank_.size(), declared.size == 4 ? 4 : 8)));
        field.offset = static_cast<std::uint32_t>(blank_.size());
        blank_.append(declared.size, field.shape == Shape::Text ? '\xff' : '\0');
        text += field_line(fmt::format(fmt::runtime(declared.c_type), field.name), field.offset, declared.size,
                           declared.is_signed);
        conversions += fmt::format("{}{}={}", conversions.empty() ? "" : " ", field.name, declared.conversion);
        arguments += ", " + fmt::format(fmt::runtime(declared.arguments), field.name);
    }
    id_ = id;
    blank_.append(kSpareBytes, '\0');
    return text + fmt::format("\nprint fmt: \"{}\"{}\n", conversions, arguments);
}

}  // namespace traceevt::text
