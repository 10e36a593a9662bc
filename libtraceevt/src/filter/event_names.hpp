#pragma once

#include <traceevt/catalog.hpp>

namespace traceevt {

/// The types that a name selects: `event`, `system`, `system/event` or `system:event`. Each part is a glob, or a
/// regular expression that must match whole. Letter case does not matter.
std::vector<const EventType*> types_named(const Catalog& catalog, std::string_view name);
/// The same, but throws Error, with the nearest name, unless that is exactly one type.
const EventType& one_type_named(const Catalog& catalog, std::string_view name);
/// As for trace-cmd's `-r`, `-n` and `--event`: the expression is searched for in the name, the system and both.
std::function<bool(const EventType&)> type_searcher(const std::string& expression);
/// A message that says so, with the nearest name.
std::string no_such_event(const Catalog& catalog, std::string_view name);
[[noreturn]] void throw_no_such_event(const Catalog& catalog, std::string_view name);

}  // namespace traceevt
