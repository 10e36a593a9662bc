/* Event formats, fields, text and filters. Source-compatible with libtraceevent's header of this name. */
#ifndef TRACEEVT_COMPAT_EVENT_PARSE_H
#define TRACEEVT_COMPAT_EVENT_PARSE_H

/* Programs count on getting all of these from here. */
#include <regex.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "plugins.h"
#include "print-args.h"
#include "trace-seq.h"

#ifndef __maybe_unused
#define __maybe_unused __attribute__((unused))
#endif

#ifdef __cplusplus
extern "C" {
#endif

struct kbuffer;
struct tep_cmdline;
struct tep_event;
struct tep_handle;

/* The caller fills it. Reading a field needs only `data`; text and filters also need `size`. */
struct tep_record {
    unsigned long long ts;
    unsigned long long offset;
    long long missed_events;
    int record_size;
    int size;
    void* data;
    int cpu;
    int ref_count;
    int locked;
    void* priv;
};

enum tep_format_flags {
    TEP_FIELD_IS_ARRAY = 1 << 0,
    TEP_FIELD_IS_POINTER = 1 << 1,
    TEP_FIELD_IS_SIGNED = 1 << 2,
    TEP_FIELD_IS_STRING = 1 << 3, /* Any array of char, u8 or s8. */
    TEP_FIELD_IS_DYNAMIC = 1 << 4,
    TEP_FIELD_IS_LONG = 1 << 5,
    TEP_FIELD_IS_FLAG = 1 << 6,     /* The print format shows it by a table of flags, */
    TEP_FIELD_IS_SYMBOLIC = 1 << 7, /* or of names. */
    TEP_FIELD_IS_RELATIVE = 1 << 8
};

/* Events and fields belong to their handle and live as long as it does. */
struct tep_format_field {
    struct tep_format_field* next;
    struct tep_event* event;
    char* type;
    char* name;
    char* alias;
    int offset;
    int size;
    unsigned int arraylen;
    unsigned int elementsize;
    unsigned long flags;
};

struct tep_format {
    int nr_common;
    int nr_fields;
    struct tep_format_field* common_fields;
    struct tep_format_field* fields;
};

/* Returns 0 if it has written the event's text. Otherwise the print format's text is added. */
typedef int (*tep_event_handler_func)(struct trace_seq* s, struct tep_record* record, struct tep_event* event,
                                      void* context);

enum {
    TEP_EVENT_FL_ISFTRACE = 0x01,
    TEP_EVENT_FL_ISPRINT = 0x02,
    TEP_EVENT_FL_ISBPRINT = 0x04,
    TEP_EVENT_FL_ISFUNCENT = 0x10,
    TEP_EVENT_FL_ISFUNCRET = 0x20,
    TEP_EVENT_FL_NOHANDLE = 0x40, /* Set it to pass over the handler. */
    TEP_EVENT_FL_PRINTRAW = 0x80  /* Set it to print the fields. */
};
/* A line of the format was not understood. */
#define TEP_EVENT_FL_FAILED 0x80000000U

struct tep_event {
    struct tep_handle* tep;
    char* name;
    int id;
    int flags;
    struct tep_format format;
    struct tep_print_fmt print_fmt;
    char* system;
    tep_event_handler_func handler;
    void* context;
};

#define TEP_FILTER_ERROR_BUFSZ 1024

struct tep_filter_arg;

struct tep_filter_type {
    int event_id;
    struct tep_event* event;
    struct tep_filter_arg* filter; /* Always NULL; see tep_filter_make_string. */
};

struct tep_event_filter {
    struct tep_handle* tep;
    int filters;                           /* How many events have a rule. */
    struct tep_filter_type* event_filters; /* Those, by id. */
    char error_buffer[TEP_FILTER_ERROR_BUFSZ];
};

enum tep_errno {
    TEP_ERRNO__SUCCESS = 0,
    TEP_ERRNO__FILTER_MATCH = 0,
    TEP_ERRNO__MEM_ALLOC_FAILED = -99999,
    TEP_ERRNO__PARSE_EVENT_FAILED,
    TEP_ERRNO__READ_ID_FAILED,
    TEP_ERRNO__READ_FORMAT_FAILED,
    TEP_ERRNO__READ_PRINT_FAILED,
    TEP_ERRNO__OLD_FTRACE_ARG_FAILED,
    TEP_ERRNO__INVALID_ARG_TYPE,
    TEP_ERRNO__INVALID_EXP_TYPE,
    TEP_ERRNO__INVALID_OP_TYPE,
    TEP_ERRNO__INVALID_EVENT_NAME,
    TEP_ERRNO__EVENT_NOT_FOUND,
    TEP_ERRNO__SYNTAX_ERROR,
    TEP_ERRNO__ILLEGAL_RVALUE,
    TEP_ERRNO__ILLEGAL_LVALUE,
    TEP_ERRNO__INVALID_REGEX,
    TEP_ERRNO__ILLEGAL_STRING_CMP,
    TEP_ERRNO__ILLEGAL_INTEGER_CMP,
    TEP_ERRNO__REPARENT_NOT_OP,
    TEP_ERRNO__REPARENT_FAILED,
    TEP_ERRNO__BAD_FILTER_ARG,
    TEP_ERRNO__UNEXPECTED_TYPE,
    TEP_ERRNO__ILLEGAL_TOKEN,
    TEP_ERRNO__INVALID_PAREN,
    TEP_ERRNO__UNBALANCED_PAREN,
    TEP_ERRNO__UNKNOWN_TOKEN,
    TEP_ERRNO__FILTER_NOT_FOUND,
    TEP_ERRNO__NOT_A_NUMBER,
    TEP_ERRNO__NO_FILTER,
    TEP_ERRNO__FILTER_MISS
};

#define FILTER_MATCH TEP_ERRNO__FILTER_MATCH
#define FILTER_MISS TEP_ERRNO__FILTER_MISS
#define FILTER_NOEXIST TEP_ERRNO__FILTER_NOT_FOUND
#define FILTER_NONE TEP_ERRNO__NO_FILTER

enum tep_endian { TEP_LITTLE_ENDIAN, TEP_BIG_ENDIAN };
enum tep_event_sort_type { TEP_EVENT_SORT_ID, TEP_EVENT_SORT_NAME, TEP_EVENT_SORT_SYSTEM };
enum tep_reg_handler { TEP_REGISTER_SUCCESS, TEP_REGISTER_SUCCESS_OVERWRITE };

enum tep_flag {
    TEP_NSEC_OUTPUT = 1 << 0,
    TEP_DISABLE_SYS_PLUGINS = 1 << 1,
    TEP_DISABLE_PLUGINS = 1 << 2,
    TEP_NO_PARSING_WARNINGS = 1 << 3
};

enum tep_loglevel {
    TEP_LOG_NONE,
    TEP_LOG_CRITICAL,
    TEP_LOG_ERROR,
    TEP_LOG_WARNING,
    TEP_LOG_INFO,
    TEP_LOG_DEBUG,
    TEP_LOG_ALL
};

/* The bits of tep_data_flags. */
enum trace_flag_type {
    TRACE_FLAG_IRQS_OFF = 0x01,
    TRACE_FLAG_IRQS_NOSUPPORT = 0x02,
    TRACE_FLAG_NEED_RESCHED_LAZY = 0x02,
    TRACE_FLAG_NEED_RESCHED = 0x04,
    TRACE_FLAG_HARDIRQ = 0x08,
    TRACE_FLAG_SOFTIRQ = 0x10
};

enum tep_func_arg_type {
    TEP_FUNC_ARG_VOID,
    TEP_FUNC_ARG_INT,
    TEP_FUNC_ARG_LONG,
    TEP_FUNC_ARG_STRING,
    TEP_FUNC_ARG_PTR,
    TEP_FUNC_ARG_MAX_TYPES
};

/* A function that print formats call. It returns a number, or writes text to `s`. */
typedef unsigned long long (*tep_func_handler)(struct trace_seq* s, unsigned long long* args);
/* Names the function at `*addrp`, and sets that to its start. NULL if there is none. */
typedef char*(tep_func_resolver_t)(void* priv, unsigned long long* addrp, char** modp);

/* Arguments of tep_print_event: these for %s, */
#define TEP_PRINT_COMM "COMM"
#define TEP_PRINT_INFO "INFO"
#define TEP_PRINT_INFO_RAW "INFO_RAW"
#define TEP_PRINT_LATENCY "LATENCY"
#define TEP_PRINT_NAME "NAME"
/* and these for %d. With "%6.1000d" the time is divided by 1000 and shown with 6 decimals. */
#define TEP_PRINT_PID 1U
#define TEP_PRINT_TIME 2U
#define TEP_PRINT_CPU 3U

static __inline__ int tep_is_bigendian(void) {
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
}

#pragma GCC visibility push(default)

/* The handle. It starts with one reference, and with the byte order and word size of the calling program. */
struct tep_handle* tep_alloc(void);
void tep_free(struct tep_handle* tep);
void tep_ref(struct tep_handle* tep);
void tep_unref(struct tep_handle* tep);
int tep_get_ref(struct tep_handle* tep);
void tep_set_flag(struct tep_handle* tep, int flag);
void tep_clear_flag(struct tep_handle* tep, enum tep_flag flag);
bool tep_test_flag(struct tep_handle* tep, enum tep_flag flag);
int tep_strerror(struct tep_handle* tep, enum tep_errno errnum, char* buf, size_t buflen);
/* From TEP_LOG_WARNING on, plugins may write to standard error, and one that cannot be loaded is named there. */
void tep_set_loglevel(enum tep_loglevel level);

/* The traced machine. */
int tep_get_cpus(struct tep_handle* tep);
void tep_set_cpus(struct tep_handle* tep, int cpus);
int tep_get_long_size(struct tep_handle* tep);
void tep_set_long_size(struct tep_handle* tep, int long_size);
int tep_get_page_size(struct tep_handle* tep);
void tep_set_page_size(struct tep_handle* tep, int page_size);
bool tep_is_file_bigendian(struct tep_handle* tep);
void tep_set_file_bigendian(struct tep_handle* tep, enum tep_endian endian);
bool tep_is_local_bigendian(struct tep_handle* tep);
void tep_set_local_bigendian(struct tep_handle* tep, enum tep_endian endian);

/* Takes the text of events/header_page. With no text, it is a kernel too old to have one, with this `long_size`. */
int tep_parse_header_page(struct tep_handle* tep, char* buf, unsigned long size, int long_size);
int tep_get_header_page_size(struct tep_handle* tep); /* Of the commit word. */
int tep_get_header_timestamp_size(struct tep_handle* tep);
int tep_get_sub_buffer_size(struct tep_handle* tep);
int tep_get_sub_buffer_data_size(struct tep_handle* tep);
int tep_get_sub_buffer_commit_offset(struct tep_handle* tep);
bool tep_is_old_format(struct tep_handle* tep);
/* A reader for this machine's sub-buffers, to be freed with kbuffer_free. */
struct kbuffer* tep_kbuffer(struct tep_handle* tep);

/* Events. A `sys` of NULL matches any system. */
enum tep_errno tep_parse_event(struct tep_handle* tep, const char* buf, unsigned long size, const char* sys);
enum tep_errno tep_parse_format(struct tep_handle* tep, struct tep_event** eventp, const char* buf, unsigned long size,
                                const char* sys);
struct tep_event* tep_find_event(struct tep_handle* tep, int id);
struct tep_event* tep_find_event_by_name(struct tep_handle* tep, const char* sys, const char* name);
struct tep_event* tep_find_event_by_record(struct tep_handle* tep, struct tep_record* record);
bool tep_record_is_event(struct tep_record* record, struct tep_event* event);
int tep_get_events_count(struct tep_handle* tep);
struct tep_event* tep_get_event(struct tep_handle* tep, int index); /* In the order of their ids. */
struct tep_event* tep_get_first_event(struct tep_handle* tep);
/* Lists end with NULL. The first is valid until the next such call; the caller frees the copy. */
struct tep_event** tep_list_events(struct tep_handle* tep, enum tep_event_sort_type sort_type);
struct tep_event** tep_list_events_copy(struct tep_handle* tep, enum tep_event_sort_type sort_type);

/* Fields. The caller frees the lists, which end with NULL. */
struct tep_format_field** tep_event_common_fields(struct tep_event* event);
struct tep_format_field** tep_event_fields(struct tep_event* event);
struct tep_format_field* tep_find_common_field(struct tep_event* event, const char* name);
struct tep_format_field* tep_find_field(struct tep_event* event, const char* name);
struct tep_format_field* tep_find_any_field(struct tep_event* event, const char* name);

/* Values. Numbers are not sign-extended. A failure gives -1 or NULL and, if `err` is set, a note in `s`. */
int tep_get_field_val(struct trace_seq* s, struct tep_event* event, const char* name, struct tep_record* record,
                      unsigned long long* val, int err);
int tep_get_common_field_val(struct trace_seq* s, struct tep_event* event, const char* name, struct tep_record* record,
                             unsigned long long* val, int err);
int tep_get_any_field_val(struct trace_seq* s, struct tep_event* event, const char* name, struct tep_record* record,
                          unsigned long long* val, int err);
void* tep_get_field_raw(struct trace_seq* s, struct tep_event* event, const char* name, struct tep_record* record,
                        int* len, int err);
unsigned long long tep_read_number(struct tep_handle* tep, const void* ptr, int size);
int tep_read_number_field(struct tep_format_field* field, const void* data, unsigned long long* value);
int tep_data_type(struct tep_handle* tep, struct tep_record* rec);
int tep_data_pid(struct tep_handle* tep, struct tep_record* rec);
int tep_data_flags(struct tep_handle* tep, struct tep_record* rec);
int tep_data_preempt_count(struct tep_handle* tep, struct tep_record* rec);

/* Task names. */
int tep_parse_saved_cmdlines(struct tep_handle* tep, const char* buf);
int tep_register_comm(struct tep_handle* tep, const char* comm, int pid); /* -1 and EEXIST if the pid has one. */
int tep_override_comm(struct tep_handle* tep, const char* comm, int pid);
bool tep_is_pid_registered(struct tep_handle* tep, int pid);
const char* tep_data_comm_from_pid(struct tep_handle* tep, int pid); /* "<...>" if it has none. */
/* The first task of that name, or the first after `next`. */
struct tep_cmdline* tep_data_pid_from_comm(struct tep_handle* tep, const char* comm, struct tep_cmdline* next);
int tep_cmdline_pid(struct tep_handle* tep, struct tep_cmdline* cmdline);

/* Symbols and constant strings. */
int tep_parse_kallsyms(struct tep_handle* tep, const char* kallsyms);
int tep_register_function(struct tep_handle* tep, char* name, unsigned long long addr, char* mod);
int tep_get_function_count(struct tep_handle* tep);
int tep_set_function_resolver(struct tep_handle* tep, tep_func_resolver_t* func, void* priv);
void tep_reset_function_resolver(struct tep_handle* tep);
const char* tep_find_function(struct tep_handle* tep, unsigned long long addr);
unsigned long long tep_find_function_address(struct tep_handle* tep, unsigned long long addr);
int tep_find_function_info(struct tep_handle* tep, unsigned long long addr, const char** name,
                           unsigned long long* start, unsigned long* size);
int tep_parse_printk_formats(struct tep_handle* tep, const char* buf);
int tep_register_print_string(struct tep_handle* tep, const char* fmt, unsigned long long addr);

/* Lists on standard output. */
void tep_print_funcs(struct tep_handle* tep);
void tep_print_printk(struct tep_handle* tep);
/* Takes records to be of an earlier boot, by its last_boot_info and the present /proc/modules. */
int tep_parse_last_boot_info(struct tep_handle* tep, const char* lbi);
int tep_load_modules(struct tep_handle* tep, char* modules, size_t size);

/* BTF, which is copied. It gives print formats their enums, and functions their parameters. */
int tep_load_btf(struct tep_handle* tep, void* raw_data, size_t data_size);
/* Writes a function's parameters as C declares them. Returns how many there are, or -1. */
int tep_btf_list_args(struct tep_handle* tep, struct trace_seq* s, const char* func);
/* Writes `nmem` registers of `size` bytes each as its arguments, or in hex if BTF lacks the function. */
int tep_btf_print_args(struct tep_handle* tep, struct trace_seq* s, void* args, int nmem, int size, const char* func);

/* Handlers. The event is named by `id` or, if that is negative, by its names. It may be parsed later. */
int tep_register_event_handler(struct tep_handle* tep, int id, const char* sys_name, const char* event_name,
                               tep_event_handler_func func, void* context);
int tep_unregister_event_handler(struct tep_handle* tep, int id, const char* sys_name, const char* event_name,
                                 tep_event_handler_func func, void* context);
/* The types of the arguments follow `name`, and end with TEP_FUNC_ARG_VOID. */
int tep_register_print_function(struct tep_handle* tep, tep_func_handler func, enum tep_func_arg_type ret_type,
                                char* name, ...);
int tep_unregister_print_function(struct tep_handle* tep, tep_func_handler func, char* name);

/* Text. */
void tep_print_event(struct tep_handle* tep, struct trace_seq* s, struct tep_record* record, const char* fmt, ...)
    __attribute__((format(printf, 4, 5)));
void tep_print_fields(struct trace_seq* s, void* data, int size, struct tep_event* event);
void tep_record_print_fields(struct trace_seq* s, struct tep_record* record, struct tep_event* event);
/* Bit 0 of the mask stands for the first field after the common ones. */
void tep_record_print_selected_fields(struct trace_seq* s, struct tep_record* record, struct tep_event* event,
                                      unsigned long long select_mask);
void tep_print_field_content(struct trace_seq* s, void* data, int size, struct tep_format_field* field);
/* The same for a caller that does not know the record's size, and so vouches for it. */
void tep_print_field(struct trace_seq* s, void* data, struct tep_format_field* field);
/* `fmt` takes an unsigned long long in the first, and a string in the second. */
int tep_print_num_field(struct trace_seq* s, const char* fmt, struct tep_event* event, const char* name,
                        struct tep_record* record, int err);
int tep_print_func_field(struct trace_seq* s, const char* fmt, struct tep_event* event, const char* name,
                         struct tep_record* record, int err);

/* Filters. A rule is "events" or "events: condition", and replaces earlier ones for those events. */
struct tep_event_filter* tep_filter_alloc(struct tep_handle* tep);
void tep_filter_free(struct tep_event_filter* filter);
void tep_filter_reset(struct tep_event_filter* filter);
enum tep_errno tep_filter_add_filter_str(struct tep_event_filter* filter, const char* filter_str);
int tep_filter_remove_event(struct tep_event_filter* filter, int event_id);
int tep_event_filtered(struct tep_event_filter* filter, int event_id);
enum tep_errno tep_filter_match(struct tep_event_filter* filter, struct tep_record* record);
int tep_filter_strerror(struct tep_event_filter* filter, enum tep_errno err, char* buf, size_t buflen);
char* tep_filter_make_string(struct tep_event_filter* filter, int event_id); /* The caller frees it. */
int tep_filter_copy(struct tep_event_filter* dest, struct tep_event_filter* source);
int tep_filter_compare(struct tep_event_filter* filter1, struct tep_event_filter* filter2);

/* While it is set, each rule that is added is also printed on standard output. */
void tep_set_test_filters(struct tep_handle* tep, int test_filters);

#pragma GCC visibility pop

/* A program may define these, to name addresses in a guest for the kvm plugin. */
const char* tep_plugin_kvm_get_func(struct tep_event* event, struct tep_record* record, unsigned long long* paddr);
void tep_plugin_kvm_put_func(const char* func);

#ifdef __cplusplus
}
#endif

#endif
