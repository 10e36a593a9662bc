/// @file
/// A trace's event types, and how far their print formats can be evaluated: `traceevt formats`.
#pragma once

#include <traceevt/trace.hpp>

namespace traceevt {

/// What `formats` is to do.
struct FormatOptions {
    bool check = false;  ///< Whether to look for what cannot be evaluated.
};

/// The result of `formats`. It is valid as long as the Trace.
struct Formats {
    /// One event type.
    struct Entry {
        const EventType* type = nullptr;  ///< Never null.
        std::vector<std::string> gaps;    ///< Why parts of its text show as `?`, if that was checked.
    };

    std::vector<Entry> entries;                 ///< By system and name.
    std::optional<std::size_t> evaluate_fully;  ///< How many have no gaps, if that was checked.
};

/// The types of one file that the selection's filters can keep. It reads no records.
[[nodiscard]] TRACEEVT_API Formats formats(const Trace& trace, const Selection& selection = {},
                                           const FormatOptions& options = {});
/// As the command prints it.
[[nodiscard]] TRACEEVT_API std::string to_text(const Formats& formats);
/// As the command prints it with `--json`.
[[nodiscard]] TRACEEVT_API std::string to_json(const Formats& formats);

/// A line for each type whose fields or print format cannot be read at all, as `report --check-events` prints.
[[nodiscard]] TRACEEVT_API std::string unreadable_formats(const Trace& trace);

}  // namespace traceevt
