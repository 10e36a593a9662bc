// Writing text, and to a trace_seq, from C++.
#pragma once

#include <traceevent/trace-seq.h>

#include <array>
#include <charconv>
#include <cstdint>
#include <string>
#include <string_view>

namespace traceevt::compat {

/// Returns the characters added: all or none.
int append(trace_seq& sequence, std::string_view text) noexcept;

/// In lower case, with zeros in front if it has fewer than `least` digits.
inline std::string hex_digits(std::uint64_t value, std::size_t least = 1) {
    std::array<char, 16> digits;
    std::string text{digits.data(), std::to_chars(digits.begin(), digits.end(), value, 16).ptr};
    if (text.size() < least) text.insert(0, least - text.size(), '0');
    return text;
}

}  // namespace traceevt::compat
