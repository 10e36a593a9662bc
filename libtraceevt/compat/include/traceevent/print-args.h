/* The tree of a print format, which event-parse.h includes. It belongs to its event, and is only for reading. */
#ifndef TRACEEVT_COMPAT_PRINT_ARGS_H
#define TRACEEVT_COMPAT_PRINT_ARGS_H

struct tep_format_field;
struct tep_function_handler;
struct tep_print_arg;
struct tep_print_parse;

/* Which member of tep_print_arg is set. */
enum tep_print_arg_type {
    TEP_PRINT_NULL,              /* None: a statement, or what is not understood. */
    TEP_PRINT_ATOM,              /* atom: a string, or a number in decimal. */
    TEP_PRINT_FIELD,             /* field */
    TEP_PRINT_FLAGS,             /* flags */
    TEP_PRINT_SYMBOL,            /* symbol */
    TEP_PRINT_HEX,               /* hex */
    TEP_PRINT_INT_ARRAY,         /* int_array */
    TEP_PRINT_TYPE,              /* typecast */
    TEP_PRINT_STRING,            /* string */
    TEP_PRINT_BSTRING,           /* Not used. */
    TEP_PRINT_DYNAMIC_ARRAY,     /* dynarray */
    TEP_PRINT_OP,                /* op. A conditional is "?", with ":" on its right. */
    TEP_PRINT_FUNC,              /* func */
    TEP_PRINT_BITMASK,           /* bitmask */
    TEP_PRINT_DYNAMIC_ARRAY_LEN, /* dynarray */
    TEP_PRINT_HEX_STR,           /* hex */
    TEP_PRINT_CPUMASK,           /* bitmask */
    TEP_PRINT_STACKTRACE         /* stacktrace */
};

/* A row of a table of names. The value is in decimal, or "?" if the file does not hold it. */
struct tep_print_flag_sym {
    struct tep_print_flag_sym* next;
    char* value;
    char* str;
};

struct tep_print_arg_atom {
    char* atom;
};
struct tep_print_arg_field {
    char* name;
    struct tep_format_field* field;
};
struct tep_print_arg_typecast {
    char* type;
    struct tep_print_arg* item;
};
struct tep_print_arg_flags {
    struct tep_print_arg* field;
    char* delim;
    struct tep_print_flag_sym* flags;
};
struct tep_print_arg_symbol {
    struct tep_print_arg* field;
    struct tep_print_flag_sym* symbols;
};
struct tep_print_arg_hex {
    struct tep_print_arg* field;
    struct tep_print_arg* size;
};
struct tep_print_arg_int_array {
    struct tep_print_arg* field;
    struct tep_print_arg* count;
    struct tep_print_arg* el_size;
};
struct tep_print_arg_func {
    struct tep_function_handler* func; /* Always NULL. */
    struct tep_print_arg* args;
};
struct tep_print_arg_string {
    char* string;
    int offset;
    struct tep_format_field* field;
};
struct tep_print_arg_bitmask {
    char* bitmask;
    int offset;
    struct tep_format_field* field;
};
struct tep_print_arg_stacktrace {
    char* stacktrace;
    struct tep_format_field* field;
};
struct tep_print_arg_op {
    char* op;
    int prio; /* Always 0, since the tree has the order. */
    struct tep_print_arg* left;
    struct tep_print_arg* right;
};
struct tep_print_arg_dynarray {
    struct tep_format_field* field;
    struct tep_print_arg* index;
};

struct tep_print_arg {
    struct tep_print_arg* next;
    enum tep_print_arg_type type;
    union {
        struct tep_print_arg_atom atom;
        struct tep_print_arg_field field;
        struct tep_print_arg_typecast typecast;
        struct tep_print_arg_flags flags;
        struct tep_print_arg_symbol symbol;
        struct tep_print_arg_hex hex;
        struct tep_print_arg_int_array int_array;
        struct tep_print_arg_func func;
        struct tep_print_arg_string string;
        struct tep_print_arg_bitmask bitmask;
        struct tep_print_arg_stacktrace stacktrace;
        struct tep_print_arg_op op;
        struct tep_print_arg_dynarray dynarray;
    };
};

struct tep_print_fmt {
    char* format; /* Without its quotes, and with escapes as C writes them. */
    struct tep_print_arg* args;
    struct tep_print_parse* print_cache; /* Always NULL. */
};

#endif
