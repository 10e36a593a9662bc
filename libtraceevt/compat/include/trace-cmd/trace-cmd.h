/* Trace files: trace.dat, and every other input that traceevt reads. Compatible with the reading calls of libtracecmd's
 * header of this name. A handle is for one thread at a time. */
#ifndef TRACEEVT_COMPAT_TRACE_CMD_H
#define TRACEEVT_COMPAT_TRACE_CMD_H

#include <sched.h>

#include <traceevent/event-parse.h>

#ifdef __cplusplus
extern "C" {
#endif

struct tracecmd_input;
struct tracecmd_filter;
struct tracecmd_cpu_map;

enum tracecmd_open_flags { TRACECMD_FL_LOAD_NO_PLUGINS = 1 << 0, TRACECMD_FL_LOAD_NO_SYSTEM_PLUGINS = 1 << 1 };
enum tracecmd_section_flags { TRACECMD_SEC_FL_COMPRESS = 1 << 0 };
enum tracecmd_filters {
    TRACECMD_FILTER_NONE = TEP_ERRNO__NO_FILTER,
    TRACECMD_FILTER_NOT_FOUND = TEP_ERRNO__FILTER_NOT_FOUND,
    TRACECMD_FILTER_MISS = TEP_ERRNO__FILTER_MISS,
    TRACECMD_FILTER_MATCH = TEP_ERRNO__FILTER_MATCH
};

/* A result other than 0 ends the iteration, which returns it. The record is valid during the call. */
typedef int (*tracecmd_record_func)(struct tracecmd_input* handle, struct tep_record* record, int cpu, void* data);
typedef int (*tracecmd_event_func)(struct tracecmd_input* handle, struct tep_event* event, struct tep_record* record,
                                   int cpu, void* data);

#pragma GCC visibility push(default)

/* NULL, with errno set, for a file that cannot be used. From TEP_LOG_ERROR on, the cause goes to standard error. */
struct tracecmd_input* tracecmd_open(const char* file, int flags);
struct tracecmd_input* tracecmd_open_fd(int fd, int flags);             /* tracecmd_close closes the descriptor. */
struct tracecmd_input* tracecmd_open_head(const char* file, int flags); /* Records need tracecmd_init_data. */
int tracecmd_init_data(struct tracecmd_input* handle);
void tracecmd_close(struct tracecmd_input* handle);
void tracecmd_set_loglevel(enum tep_loglevel level);

struct tep_handle* tracecmd_get_tep(struct tracecmd_input* handle); /* It belongs to the handle. */
void tracecmd_set_private(struct tracecmd_input* handle, void* data);
void* tracecmd_get_private(struct tracecmd_input* handle);

/* The instances other than the top one. Each handle is to be closed. */
int tracecmd_buffer_instances(struct tracecmd_input* handle);
const char* tracecmd_buffer_instance_name(struct tracecmd_input* handle, int indx);
struct tracecmd_input* tracecmd_buffer_instance_handle(struct tracecmd_input* handle, int indx);

/* Times. */
unsigned long long tracecmd_get_first_ts(struct tracecmd_input* handle);
void tracecmd_add_ts_offset(struct tracecmd_input* handle, long long offset);
/* -1 if the recorder did not turn the TSC into nanoseconds. Any of the three may be NULL. */
int tracecmd_get_tsc2nsec(struct tracecmd_input* handle, int* mult, int* shift, unsigned long long* offset);

/* Each CPU has a place, which the first two move. Each record is to be freed, and may outlive its handle. */
struct tep_record* tracecmd_read_cpu_first(struct tracecmd_input* handle, int cpu);
struct tep_record* tracecmd_read_data(struct tracecmd_input* handle, int cpu);
/* `offset` is that of a record of this file and instance. It is no position in the file. */
struct tep_record* tracecmd_read_at(struct tracecmd_input* handle, unsigned long long offset, int* cpu);
void tracecmd_free_record(struct tep_record* record);

/* These go on from the CPUs' places in time order. They return 0 at the end, or -1 if they passed damage on the way.
 * `cpus` of NULL means all, and `callback` may be NULL. */
int tracecmd_iterate_events(struct tracecmd_input* handle, cpu_set_t* cpus, int cpu_size, tracecmd_record_func callback,
                            void* callback_data);
/* The callback's `cpu` counts on through the handles. */
int tracecmd_iterate_events_multi(struct tracecmd_input** handles, int nr_handles, tracecmd_record_func callback,
                                  void* callback_data);
/* Unless `cont` is set, it starts at the end. */
int tracecmd_iterate_events_reverse(struct tracecmd_input* handle, cpu_set_t* cpus, int cpu_size,
                                    tracecmd_record_func callback, void* callback_data, bool cont);
int tracecmd_iterate_reset(struct tracecmd_input* handle);
/* For iterations. These are called before the iteration's own callback. */
int tracecmd_follow_event(struct tracecmd_input* handle, const char* system, const char* event_name,
                          tracecmd_event_func callback, void* callback_data);
/* Gets the first record after a loss, whatever the filters are. */
int tracecmd_follow_missed_events(struct tracecmd_input* handle, tracecmd_event_func callback, void* callback_data);
/* Iterations keep what the rule matches or, with `neg`, drop it. The result belongs to the handle. NULL for a bad rule.
 */
struct tracecmd_filter* tracecmd_filter_add(struct tracecmd_input* handle, const char* filter_str, bool neg);

/* A host and its guests. */
unsigned long long tracecmd_get_traceid(struct tracecmd_input* handle);
/* What it gives belongs to the handle: for each virtual CPU, the host's thread. */
int tracecmd_get_guest_cpumap(struct tracecmd_input* handle, unsigned long long trace_id, const char** name,
                              int* vcpu_count, const int** cpu_pid);
/* The host comes first. Returns how many of the others are its guests. */
int tracecmd_map_vcpus(struct tracecmd_input** handles, int nr_handles);
struct tracecmd_cpu_map* tracecmd_get_cpu_map(struct tracecmd_input* handle, int cpu);
struct tracecmd_cpu_map* tracecmd_map_find_by_host_pid(struct tracecmd_input* handle, int host_pid);
struct tracecmd_input* tracecmd_map_get_guest(struct tracecmd_cpu_map* map);
int tracecmd_map_get_host_pid(struct tracecmd_cpu_map* map);
void tracecmd_map_set_private(struct tracecmd_cpu_map* map, void* priv);
void* tracecmd_map_get_private(struct tracecmd_cpu_map* map);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
