/* Prints what a compiled program has built into it, so that two sets of headers can be compared. */
#include <stddef.h>
#include <trace-cmd.h>
#include <traceevent/kbuffer.h>

#define VALUE(name) printf("%s %lld\n", #name, (long long)(name))
#define SIZE(type) VALUE(sizeof(struct type))
#define MEMBER(type, name) \
    printf("%s.%s %zu %zu\n", #type, #name, offsetof(struct type, name), sizeof(__typeof__(((struct type*)0)->name)))

/* clang-format off */
static void print_structs(void) {
    SIZE(trace_seq); MEMBER(trace_seq, buffer); MEMBER(trace_seq, buffer_size); MEMBER(trace_seq, len);
    MEMBER(trace_seq, readpos); MEMBER(trace_seq, state);
    SIZE(tep_record); MEMBER(tep_record, ts); MEMBER(tep_record, offset); MEMBER(tep_record, missed_events);
    MEMBER(tep_record, record_size); MEMBER(tep_record, size); MEMBER(tep_record, data); MEMBER(tep_record, cpu);
    MEMBER(tep_record, ref_count); MEMBER(tep_record, locked); MEMBER(tep_record, priv);
    SIZE(tep_format_field); MEMBER(tep_format_field, next); MEMBER(tep_format_field, event);
    MEMBER(tep_format_field, type); MEMBER(tep_format_field, name); MEMBER(tep_format_field, alias);
    MEMBER(tep_format_field, offset); MEMBER(tep_format_field, size); MEMBER(tep_format_field, arraylen);
    MEMBER(tep_format_field, elementsize); MEMBER(tep_format_field, flags);
    SIZE(tep_event); MEMBER(tep_event, tep); MEMBER(tep_event, name); MEMBER(tep_event, id); MEMBER(tep_event, flags);
    MEMBER(tep_event, format.nr_common); MEMBER(tep_event, format.nr_fields); MEMBER(tep_event, format.common_fields);
    MEMBER(tep_event, format.fields); MEMBER(tep_event, print_fmt.format); MEMBER(tep_event, print_fmt.args);
    MEMBER(tep_event, system); MEMBER(tep_event, handler); MEMBER(tep_event, context);
    SIZE(tep_plugin_option); MEMBER(tep_plugin_option, next); MEMBER(tep_plugin_option, handle);
    MEMBER(tep_plugin_option, file); MEMBER(tep_plugin_option, name); MEMBER(tep_plugin_option, plugin_alias);
    MEMBER(tep_plugin_option, description); MEMBER(tep_plugin_option, value); MEMBER(tep_plugin_option, priv);
    MEMBER(tep_plugin_option, set);
    SIZE(tep_event_filter); MEMBER(tep_event_filter, tep); MEMBER(tep_event_filter, filters);
    MEMBER(tep_event_filter, event_filters); MEMBER(tep_event_filter, error_buffer);
    SIZE(tep_filter_type); MEMBER(tep_filter_type, event_id); MEMBER(tep_filter_type, event);
    SIZE(kbuffer_raw_info); MEMBER(kbuffer_raw_info, type); MEMBER(kbuffer_raw_info, length);
    MEMBER(kbuffer_raw_info, delta); MEMBER(kbuffer_raw_info, next);
}

static void print_tree(void) {
    SIZE(tep_print_arg); MEMBER(tep_print_arg, next); MEMBER(tep_print_arg, type); MEMBER(tep_print_arg, atom.atom);
    MEMBER(tep_print_arg, field.name); MEMBER(tep_print_arg, field.field); MEMBER(tep_print_arg, typecast.type);
    MEMBER(tep_print_arg, typecast.item); MEMBER(tep_print_arg, flags.field); MEMBER(tep_print_arg, flags.delim);
    MEMBER(tep_print_arg, flags.flags); MEMBER(tep_print_arg, symbol.field); MEMBER(tep_print_arg, symbol.symbols);
    MEMBER(tep_print_arg, hex.field); MEMBER(tep_print_arg, hex.size); MEMBER(tep_print_arg, int_array.field);
    MEMBER(tep_print_arg, int_array.count); MEMBER(tep_print_arg, int_array.el_size); MEMBER(tep_print_arg, func.args);
    MEMBER(tep_print_arg, string.string); MEMBER(tep_print_arg, string.offset); MEMBER(tep_print_arg, string.field);
    MEMBER(tep_print_arg, bitmask.bitmask); MEMBER(tep_print_arg, bitmask.field); MEMBER(tep_print_arg, op.op);
    MEMBER(tep_print_arg, op.prio); MEMBER(tep_print_arg, op.left); MEMBER(tep_print_arg, op.right);
    MEMBER(tep_print_arg, dynarray.field); MEMBER(tep_print_arg, dynarray.index);
    SIZE(tep_print_flag_sym); MEMBER(tep_print_flag_sym, value); MEMBER(tep_print_flag_sym, str);
    VALUE(TEP_PRINT_NULL); VALUE(TEP_PRINT_ATOM); VALUE(TEP_PRINT_FIELD); VALUE(TEP_PRINT_FLAGS); VALUE(TEP_PRINT_SYMBOL);
    VALUE(TEP_PRINT_HEX); VALUE(TEP_PRINT_INT_ARRAY); VALUE(TEP_PRINT_TYPE); VALUE(TEP_PRINT_STRING);
    VALUE(TEP_PRINT_DYNAMIC_ARRAY); VALUE(TEP_PRINT_OP); VALUE(TEP_PRINT_FUNC); VALUE(TEP_PRINT_BITMASK);
    VALUE(TEP_PRINT_DYNAMIC_ARRAY_LEN); VALUE(TEP_PRINT_HEX_STR); VALUE(TEP_PRINT_CPUMASK);
}

static void print_constants(void) {
    VALUE(TEP_FIELD_IS_ARRAY); VALUE(TEP_FIELD_IS_POINTER); VALUE(TEP_FIELD_IS_SIGNED); VALUE(TEP_FIELD_IS_STRING);
    VALUE(TEP_FIELD_IS_DYNAMIC); VALUE(TEP_FIELD_IS_LONG); VALUE(TEP_FIELD_IS_FLAG); VALUE(TEP_FIELD_IS_SYMBOLIC);
    VALUE(TEP_FIELD_IS_RELATIVE); VALUE(TEP_EVENT_FL_ISFTRACE); VALUE(TEP_EVENT_FL_ISPRINT); VALUE(TEP_EVENT_FL_ISBPRINT);
    VALUE(TEP_EVENT_FL_ISFUNCENT); VALUE(TEP_EVENT_FL_ISFUNCRET); VALUE(TEP_EVENT_FL_NOHANDLE);
    VALUE(TEP_EVENT_FL_PRINTRAW); VALUE((unsigned)TEP_EVENT_FL_FAILED); VALUE(TEP_ERRNO__MEM_ALLOC_FAILED);
    VALUE(TEP_ERRNO__READ_PRINT_FAILED); VALUE(TEP_ERRNO__EVENT_NOT_FOUND); VALUE(TEP_ERRNO__SYNTAX_ERROR);
    VALUE(TEP_ERRNO__FILTER_NOT_FOUND); VALUE(TEP_ERRNO__NO_FILTER); VALUE(TEP_ERRNO__FILTER_MISS);
    VALUE(TEP_ERRNO__FILTER_MATCH); VALUE(TEP_BIG_ENDIAN); VALUE(TEP_EVENT_SORT_SYSTEM); VALUE(TEP_NSEC_OUTPUT);
    VALUE(TEP_DISABLE_SYS_PLUGINS); VALUE(TEP_DISABLE_PLUGINS); VALUE(TEP_LOG_WARNING); VALUE(TEP_LOG_ALL);
    VALUE(TEP_FUNC_ARG_INT); VALUE(TEP_FUNC_ARG_LONG); VALUE(TEP_FUNC_ARG_STRING); VALUE(TEP_FUNC_ARG_PTR);
    VALUE(TEP_PRINT_PID); VALUE(TEP_PRINT_TIME); VALUE(TEP_PRINT_CPU); VALUE(TEP_PLUGIN_LAST); VALUE(TRACE_FLAG_SOFTIRQ);
    VALUE(TEP_REGISTER_SUCCESS_OVERWRITE); VALUE(TRACE_SEQ__BUFFER_POISONED); VALUE(TRACE_SEQ__MEM_ALLOC_FAILED);
    VALUE(KBUFFER_ENDIAN_BIG); VALUE(KBUFFER_ENDIAN_LITTLE); VALUE(KBUFFER_LSIZE_4); VALUE(KBUFFER_LSIZE_8);
    VALUE(KBUFFER_TYPE_PADDING); VALUE(KBUFFER_TYPE_TIME_EXTEND); VALUE(KBUFFER_TYPE_TIME_STAMP);
    VALUE(TRACECMD_FL_LOAD_NO_PLUGINS); VALUE(TRACECMD_FL_LOAD_NO_SYSTEM_PLUGINS); VALUE(TRACECMD_FILTER_MISS);
}
/* clang-format on */

int main(void) {
    print_structs();
    print_tree();
    print_constants();
    return 0;
}
