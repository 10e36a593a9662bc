// The sizes of C's integer types, and of the kernel's well-known typedefs.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace traceevt {

struct IntegerType {
    std::uint8_t size = 4;
    bool is_signed = true;
};

/// Whether a word is one of `int`, `unsigned`, `long` and the like.
bool is_integer_keyword(std::string_view word);
/// Whether a word is `const` or another that does not change a value.
bool is_qualifier(std::string_view word);
/// Looks up words such as `const unsigned long` or `u32`. Plain `char` is taken as unsigned.
std::optional<IntegerType> integer_type(std::string_view words, std::uint8_t long_size);

}  // namespace traceevt
