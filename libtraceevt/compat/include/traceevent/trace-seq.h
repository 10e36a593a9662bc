/* Text that grows as it is written to. Source-compatible with libtraceevent's header of this name. */
#ifndef TRACEEVT_COMPAT_TRACE_SEQ_H
#define TRACEEVT_COMPAT_TRACE_SEQ_H

#include <stdarg.h>
#include <stdio.h>

#ifndef TRACE_SEQ_BUF_SIZE
#define TRACE_SEQ_BUF_SIZE 4096
#endif

#ifdef __cplusplus
extern "C" {
#endif

enum trace_seq_fail { TRACE_SEQ__GOOD, TRACE_SEQ__BUFFER_POISONED, TRACE_SEQ__MEM_ALLOC_FAILED };

struct trace_seq {
    char* buffer; /* It may move at each write. */
    unsigned int buffer_size;
    unsigned int len;
    unsigned int readpos;
    enum trace_seq_fail state; /* Unless it is good, writes do nothing and return 0. */
};

#pragma GCC visibility push(default)

void trace_seq_init(struct trace_seq* s);
void trace_seq_reset(struct trace_seq* s);
void trace_seq_destroy(struct trace_seq* s);

/* Each returns the number of characters that it added. */
int trace_seq_printf(struct trace_seq* s, const char* fmt, ...) __attribute__((format(printf, 2, 3)));
int trace_seq_vprintf(struct trace_seq* s, const char* fmt, va_list args) __attribute__((format(printf, 2, 0)));
int trace_seq_puts(struct trace_seq* s, const char* str);
int trace_seq_putc(struct trace_seq* s, unsigned char c);

/* Makes `buffer` a C string. */
void trace_seq_terminate(struct trace_seq* s);

/* Each returns the number of characters written, or -1. */
int trace_seq_do_fprintf(struct trace_seq* s, FILE* fp);
int trace_seq_do_printf(struct trace_seq* s);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
