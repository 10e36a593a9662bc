/* The one call of libtraceevent's header of this name that libtracefs makes. */
#ifndef TRACEEVT_COMPAT_EVENT_UTILS_H
#define TRACEEVT_COMPAT_EVENT_UTILS_H

/* libtracefs counts on this header for isspace. */
#include <ctype.h>

#include "event-parse.h"

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* Writes the caller's message to standard error, with errno's text if `print_err` is set. Returns errno. */
int tep_vprint(const char* name, enum tep_loglevel level, bool print_err, const char* fmt, va_list ap)
    __attribute__((format(printf, 4, 0)));

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
