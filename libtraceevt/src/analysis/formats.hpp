// A catalog's event types, and how far their print formats can be evaluated.
#pragma once

#include <traceevt/catalog.hpp>

#include "filter/filter.hpp"

namespace traceevt {

struct FormatEntry {
    const EventType* type = nullptr;
    /// Why parts of its text show as `?`.
    std::vector<std::string> gaps;
};

/// The types that the filter can keep, by system and name. Gaps are looked for only with `check`.
std::vector<FormatEntry> list_formats(const Catalog& catalog, const Filter& filter, bool check);
std::string formats_text(const std::vector<FormatEntry>& entries);
std::string gaps_text(const std::vector<FormatEntry>& entries);
std::size_t count_with_gaps(const std::vector<FormatEntry>& entries);
/// Lines for the types whose fields or print format cannot be read at all.
std::string unreadable_formats_text(const Catalog& catalog);

}  // namespace traceevt
