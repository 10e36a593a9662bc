// The values in an event's text.
#pragma once

#include <vector>

#include "input/text/scanner.hpp"

namespace traceevt::text {

/// What a value is stored as, and how `-R` and `--by` show it.
enum class Shape : std::uint8_t {
    /// Of an event that is not known: its values decide.
    Guessed,
    Text,
    Int,
    Long,
    Unsigned,
    Address,
    Device,
    TaskState,
    SoftIrq,
    TimerContext,
    /// A system call's six registers, in `Body::registers`.
    Registers,
    /// A function that is known by its name alone, in `text`.
    Function,
    /// The same for each of `Body::frames`.
    Stack,
    /// A field that the event has, and the text does not.
    Unknown,
};

struct Value {
    std::string_view key;
    std::string_view text;
    std::uint64_t number = 0;
    Shape shape = Shape::Guessed;
};

/// The ways in which a value of the shape Guessed can be read, as bits.
inline constexpr unsigned kAsSigned = 1;
inline constexpr unsigned kAsUnsigned = 2;
/// `%p` has 8 or 16 hex digits and no `0x`. By chance they may all be decimal.
inline constexpr unsigned kAsPointer = 4;
/// It was printed with `0x`.
inline constexpr unsigned kAsHex = 8;

/// Those that fit. `value` gets the number, by the first of them.
unsigned readings_of(std::string_view text, std::uint64_t& value);

bool take_other_number(Scanner& in, std::uint64_t& value);
/// A number in decimal, with `0x`, or as the kernel's `fields` option prints it: `0x78 (120)`.
[[gnu::always_inline]] inline bool take_number(Scanner& in, std::uint64_t& value) {
    Scanner plain = in;
    if (plain.decimal(value) == 0 || plain.next() == 'x') return take_other_number(in, value);
    in = plain;
    return true;
}

/// Adds each `key=value`. A value runs up to the next key, so it may hold blanks.
void add_keyed_values(std::string_view text, std::vector<Value>& values);

}  // namespace traceevt::text
