// The kernel prints some events with code of its own, and trace-cmd others with plugins. Each of those is stated
// here as a print format, so that one compiler and one interpreter serve them all.
#pragma once

#include <traceevt/report.hpp>

#include "print/program.hpp"

namespace traceevt {

/// The program for an event's text. If its print format is of no use, the program shows the fields.
Program compile_event(Environment& environment, const EventType& type, Style style, const PluginOptions& options = {});

/// The one whose pieces say how the kernel spells each field.
Program compile_for_fields(Environment& environment, const EventType& type);

/// Why parts of that text will show as `?`, or why it shows the fields.
std::vector<std::string> unknowns_of(Environment& environment, const EventType& type, Style style);

/// Whether the kernel puts `name: ` before the event's text.
bool kernel_shows_name(const EventType& type);
/// Whether the text is a message that brings its own newline: trace_printk or a marker.
bool is_message(const EventType& type);

/// Whether the type has all these fields, whose names are set apart by spaces.
bool has_fields(const EventType& type, std::string_view names);
/// An expression for a `function` record's arguments with their parentheses, if it has any.
std::string arguments_source(const EventType& type);
/// An expression for the lines of a stack.
std::string frames_source(const EventType& type, bool with_offsets = false);
/// An expression for the time of a `func_repeats` record's last call.
std::string last_repeat_source(const Environment& environment);

// Each of these gives nothing if the event's own print format applies.
std::optional<std::string> kernel_stand_in(const Environment& environment, const EventType& type);
std::optional<std::string> plugin_stand_in(const Environment& environment, const EventType& type,
                                           const PluginOptions& options);
/// A probe, with the strings that it could not read shown as such.
std::optional<std::string> probe_stand_in(const Environment& environment, const EventType& type);
/// The format that shows each field. `own` lends its conversions.
std::string fields_format(const EventType& type, const PrintFormat& own);
/// The format for the value of one of them.
std::string field_format(const Field& field, const PrintFormat& own);

}  // namespace traceevt
