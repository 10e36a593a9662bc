// The events whose fields get the names and values that they have in a trace.dat, whichever printer laid them out.
#pragma once

#include "input/text/forms.hpp"

namespace traceevt::text {

struct KnownEvent {
    std::string_view system;
    std::string_view name;
    /// A line that has none of them cannot be read.
    std::vector<Form> forms;
};

/// Null if it is not one.
const KnownEvent* known_event(std::string_view name);
/// For one that is not. ftrace's text does not name the system, so only the usual ones are told.
std::string_view system_of(std::string_view name, std::string_view body);

/// The events that the kernel prints without their names. This adds the values, and gives the name. That of a system
/// call is written to `storage`.
std::string_view read_unnamed(Body& body, std::string& storage);
void read_function(Body& body);
/// What trace-cmd and perf print after `sys_enter_NAME:` or `sys_exit_NAME:`.
bool read_named_syscall(std::string_view name, Body& body);

}  // namespace traceevt::text
