/* Messages of programs and plugins. Compatible with libtraceevent's header of this name. */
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

/* The same under two older names. The second is for a warning. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
int __tep_vprint(const char* name, enum tep_loglevel level, bool print_err, const char* fmt, va_list ap)
    __attribute__((format(printf, 4, 0)));
int tep_vwarning(const char* name, const char* fmt, va_list ap) __attribute__((format(printf, 2, 0)));
/* These write only if tep_set_loglevel has asked for their level. */
void tep_warning(const char* fmt, ...) __attribute__((format(printf, 1, 2)));
void tep_info(const char* fmt, ...) __attribute__((format(printf, 1, 2)));

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
