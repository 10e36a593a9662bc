// The one call between our two C libraries that is not libtraceevent's.
#pragma once

#include <traceevent/event-parse.h>

#include <functional>
#include <string>

/// Like tep_parse_kallsyms, but the text is asked for only if a symbol is. It is ten megabytes, which many never need.
extern "C" [[gnu::visibility("default")]] void traceevt_compat_set_symbol_source(tep_handle* tep,
                                                                                 std::function<std::string()>& source);
