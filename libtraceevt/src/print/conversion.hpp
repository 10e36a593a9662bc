// The kernel's printf: its conversions, and how each lays out a number or a string.
#pragma once

#include <vector>

#include "base/text_buffer.hpp"

namespace traceevt {

struct Conversion {
    /// One of `diuoxXcsp`, or 0 where the text ends.
    char type = 0;
    bool left = false;
    bool plus = false;
    bool space = false;
    bool alternate = false;
    bool zero = false;
    bool width_is_argument = false;
    bool precision_is_argument = false;
    /// Of the argument, in bytes.
    std::uint8_t size = 4;
    /// -1 if there is none.
    int width = -1;
    int precision = -1;
    /// The letters after `%p`.
    std::string_view form;
    /// All of it, from the `%`.
    std::string_view text;

    [[nodiscard]] bool is_signed() const { return type == 'd' || type == 'i'; }
    [[nodiscard]] bool is_decimal() const { return is_signed() || type == 'u'; }
    [[nodiscard]] bool is_integer() const { return type != 's' && type != 'p' && type != 'c' && type != 0; }
    [[nodiscard]] bool has_flags() const { return left || plus || space || alternate || zero || precision >= 0; }
    /// These take the values of a `*`, and keep them within the limit.
    void set_width(std::int32_t value);
    void set_precision(std::int32_t value);
};

/// Literal text and the conversion that follows it.
struct Directive {
    std::string literal;
    Conversion conversion;
};

/// The last directive has no conversion. If an invalid one ended the text early, its `text` says which.
/// The views point into `format`.
std::vector<Directive> parse_printf(std::string_view format, std::uint8_t long_size);

/// Cuts the value to the conversion's size. With `as_kernel`, `%#x` of 0 is `0x0`, and so on.
void write_integer(TextBuffer& out, const Conversion& conversion, std::uint64_t value, bool as_kernel);
/// Applies the width to what was written since `start`.
void pad(TextBuffer& out, std::size_t start, const Conversion& conversion);
/// Applies the precision, then the width.
void cut_and_pad(TextBuffer& out, std::size_t start, const Conversion& conversion);

}  // namespace traceevt
