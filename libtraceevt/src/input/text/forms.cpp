#include "input/text/forms.hpp"

#include <algorithm>
#include <bit>

namespace traceevt::text {
namespace {

/// The bits are those of Linux 4.14 and later. `W` is what the sched_switch plugin of libtraceevent 1.8 and earlier
/// calls an idle thread.
bool take_state(Scanner& in, std::uint64_t& bits, bool swaps_x_and_z) {
    constexpr std::uint64_t kDead = 0x10;
    constexpr std::uint64_t kIdle = 0x80;
    constexpr std::uint64_t kPreempted = 0x100;
    if (is_digit(in.next())) return take_number(in, bits);
    const std::string_view letters = in.word();
    const std::string_view order = swaps_x_and_z ? "SDTtZXPI" : "SDTtXZPI";
    bits = 0;
    for (const char letter : letters) {
        if (const std::size_t bit = order.find(letter); bit != std::string_view::npos) bits |= 1U << bit;
        if (letter == 'x') bits |= kDead;
        if (letter == '+') bits |= kPreempted;
    }
    if (letters == "W" || letters.ends_with("|N")) bits = kIdle;
    return !letters.empty() && is_letter(letters[0]);
}

/// `254,16`, or the number that holds both.
bool take_device(Scanner& in, std::uint64_t& device) {
    std::uint64_t minor = 0;
    if (!take_number(in, device)) return false;
    if (!in.take(',')) return true;
    if (in.decimal(minor) == 0) return false;
    device = device << 20 | minor;
    return true;
}

bool take_timer_context(Scanner& in, std::uint64_t& context) {
    if (is_digit(in.next())) return take_number(in, context);
    constexpr std::array<std::string_view, 3> kNames{"irq", "thread", "user-ret"};
    context = static_cast<std::uint64_t>(std::ranges::find(kNames, in.word()) - kNames.begin());
    return context < kNames.size();
}

/// As `report -R` prints them: bytes in the traced machine's order. The first argument is mostly a small number or an
/// address, and the others too, so the right order is the one with more zeros at the top.
bool take_register_bytes(Scanner& in, std::array<std::uint64_t, 6>& registers) {
    std::vector<std::uint64_t> bytes;
    do {
        if (in.hex(bytes.emplace_back()) != 2) return false;
    } while (in.take(", "));
    const std::size_t size = bytes.size() / registers.size();
    if (!in.take(']') || bytes.size() % registers.size() != 0 || (size != 4 && size != 8)) return false;
    std::array<std::uint64_t, 6> big{};
    int extra_bits = 0;
    for (std::size_t i = 0; i < registers.size(); ++i) {
        registers[i] = 0;
        for (std::size_t byte = 0; byte < size; ++byte) {
            registers[i] |= bytes[i * size + byte] << 8 * byte;
            big[i] = big[i] << 8 | bytes[i * size + byte];
        }
        extra_bits += std::countl_zero(registers[i]) - std::countl_zero(big[i]);
    }
    if (extra_bits < 0) registers = big;
    return true;
}

bool take_registers(Scanner& in, std::array<std::uint64_t, 6>& registers) {
    if (in.take("ARRAY[")) return take_register_bytes(in, registers);
    for (std::uint64_t& value : registers) {
        if (&value != registers.data() && !in.take(", ")) return false;
        if (in.hex(value) == 0) return false;
    }
    return true;
}

/// A 32-bit kernel's error has only 32 bits.
bool take_result(Scanner& in, std::uint64_t& value) {
    constexpr std::uint64_t kFirstError = 0xfffff001;
    const bool is_hex = Scanner{in}.take("0x");
    if (!take_number(in, value)) return false;
    if (is_hex && value >= kFirstError && value <= UINT32_MAX) value |= ~std::uint64_t{UINT32_MAX};
    return true;
}

/// With the option `fields`, the kernel prints one that has a symbol as `name+0x8/0x20 (-1887944792)`.
bool take_address(Scanner& in, std::uint64_t& value) {
    if (Scanner named = in; named.word().contains("+0x")) {
        if (named.rest().starts_with(" [") && named.take(' ')) named.word();
        in = named;
        return in.take(' ') && take_number(in, value);
    }
    return Scanner{in}.take("0x") ? take_number(in, value) : in.hex(value) != 0;
}

[[gnu::always_inline]] inline bool take_converted(char converter, Scanner& in, Value& value, Body& body) {
    const auto as = [&](Shape shape, bool is_read) {
        value.shape = shape;
        return is_read;
    };
    std::uint64_t& number = value.number;
    switch (converter) {
        case 'd': return as(Shape::Int, take_number(in, number));
        case 'l': return as(Shape::Long, take_result(in, number));
        case 'u': return as(Shape::Unsigned, take_number(in, number));
        case 'p': return as(Shape::Address, take_address(in, number));
        case 'D': return as(Shape::Device, take_device(in, number));
        case 'S': return as(Shape::TaskState, take_state(in, number, false));
        case 'Z': return as(Shape::TaskState, take_state(in, number, true));
        case 'V': return as(Shape::SoftIrq, take_number(in, number));
        case 'T': return as(Shape::TimerContext, take_timer_context(in, number));
        case 'R': return as(Shape::Registers, take_registers(in, body.registers));
        case 'h':
            number = in.take("handled") ? 1 : 0;
            return as(Shape::Int, number == 1 || in.take("unhandled") || take_number(in, number));
        default: return as(Shape::Unknown, true);
    }
}

}  // namespace

std::string_view function_in(std::string_view text) {
    return text.substr(0, run_length(text, [](Characters c) { return kNotBlank(c) & (c != '+') & (c != '('); }));
}

Form::Form(std::string_view pattern) {
    for (bool is_last = false; !is_last;) {
        const std::size_t mark = pattern.find_first_of("{~*");
        Item& item = items_.emplace_back(Item{pattern.substr(0, mark)});
        is_last = mark == std::string_view::npos || pattern[mark] == '*';
        if (mark == std::string_view::npos) continue;
        item.action = pattern[mark];
        pattern.remove_prefix(mark + 1);
        if (item.action != '{') continue;
        item.key = take_until(pattern, ':');
        item.action = take_until(pattern, '}')[0];
    }
}

bool Form::read(std::string_view text, Body& body) const {
    const std::size_t count = body.values.size();
    if (read_from(0, Scanner{text}, body)) return true;
    body.values.resize(count);
    return false;
}

bool Form::read_from(std::size_t index, Scanner in, Body& body) const {
    for (;; ++index) {
        const Item& item = items_[index];
        if (!in.take(item.literal)) return false;
        if (item.action == '\0') {
            in.blanks();
            return in.is_done();
        }
        if (item.action == '*') {
            if (!in.is_done()) add_keyed_values(in.rest(), body.values);
            return true;
        }
        if (item.action == 'c' || item.action == 's' || item.action == 'f') return read_words(index, in, body);
        if (item.action == '~') {
            in.blanks();
            continue;
        }
        const char* start = in.position();
        Value& value = body.add(item.key, Shape::Unknown);
        if (!take_converted(item.action, in, value, body)) return false;
        value.text = in.since(start);
    }
}

/// Text (`s`), a function (`f`) or a task's name (`c`), up to the next literal. A name is short and may hold that
/// literal itself, so each place is tried. With no key, the text is passed over.
bool Form::read_words(std::size_t index, Scanner in, Body& body) const {
    constexpr std::size_t kLongestName = 16;
    const Item& item = items_[index];
    const Item& next = items_[index + 1];
    const std::string_view rest = in.rest();
    const std::size_t count = body.values.size();
    const auto ends_at = [&](std::size_t end) {
        const std::string_view words = rest.substr(0, end);
        if (!item.key.empty()) body.add(item.key, Shape::Text, item.action == 'f' ? function_in(words) : words);
        if (read_from(index + 1, Scanner{rest.substr(end)}, body)) return true;
        body.values.resize(count);
        return false;
    };
    if (next.literal.empty()) return ends_at(rest.size());
    if (item.action != 'c') {
        const std::size_t end = next.action == '\0' ? rest.rfind(next.literal) : rest.find(next.literal);
        return end != std::string_view::npos && ends_at(end);
    }
    const std::string_view name = rest.substr(0, kLongestName + 1);
    for (std::size_t end = 0; (end += length_before(name.substr(end), next.literal[0])) < name.size(); ++end) {
        if (ends_at(end)) return true;
    }
    return false;
}

}  // namespace traceevt::text
