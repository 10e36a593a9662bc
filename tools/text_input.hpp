// Reading the values of options.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <charconv>
#include <traceevt/error.hpp>
#include <vector>

namespace traceevt::tool {

inline std::string trimmed(std::string_view text) {
    return boost::trim_copy(std::string{text});
}

/// The trimmed parts between separators, without the empty ones.
inline std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts;
    boost::split(parts, text, [separator](char c) { return c == separator; });
    std::ranges::transform(parts, parts.begin(), trimmed);
    std::erase(parts, "");
    return parts;
}

/// Nothing unless the whole text is one number that fits.
template <class Integer>
std::optional<Integer> whole_number(const std::string& text) {
    Integer value{};
    const char* end = text.data() + text.size();
    const auto result = std::from_chars(text.data(), end, value);
    return result.ec == std::errc{} && result.ptr == end ? std::optional{value} : std::nullopt;
}

template <class Integer>
Integer number_in(std::string_view text, Integer least, Integer most) {
    const std::optional<Integer> number = whole_number<Integer>(trimmed(text));
    if (!number || *number < least || *number > most)
        throw Error(fmt::format("'{}' is not a whole number from {} to {}", text, least, most));
    return *number;
}

}  // namespace traceevt::tool
