/// @file
/// Text from a trace can hold any bytes. These keep it text wherever it goes.
#pragma once

#include <traceevt/error.hpp>
#include <vector>

namespace traceevt {

/// Where tables are shown.
struct Terminal {
    std::size_t width = 80;   ///< Tables are made to fit this many columns.
    bool has_colour = false;  ///< Whether headings may be bold, and findings red.
    bool cuts_names = true;   ///< Whether a name is cut short to make its table fit.
};

/// Control characters other than newline and tab, and bytes that are not UTF-8, become `\xNN`.
[[nodiscard]] TRACEEVT_API std::string for_terminal(std::string_view text);
/// The same on one line: newline and tab are escaped too.
[[nodiscard]] TRACEEVT_API std::string printable(std::string_view text);
/// A byte that is not UTF-8 becomes U+FFFD.
[[nodiscard]] TRACEEVT_API std::string valid_utf8(std::string_view text);
/// One word that is safe to paste into a shell.
[[nodiscard]] TRACEEVT_API std::string shell_quoted(std::string_view word);
/// "; did you mean 'x'?" for the nearest candidate, or nothing if none is near.
[[nodiscard]] TRACEEVT_API std::string suggestion(std::string_view wanted,
                                                  const std::vector<std::string_view>& candidates);

}  // namespace traceevt
