/* Shared objects that register handlers and print functions. event-parse.h includes this. */
#ifndef TRACEEVT_COMPAT_PLUGINS_H
#define TRACEEVT_COMPAT_PLUGINS_H

#include "trace-seq.h"

#ifdef __cplusplus
extern "C" {
#endif

struct tep_handle;
struct tep_plugin_list;

/* A plugin defines functions of these two names. The second is optional. */
#define TEP_PLUGIN_LOADER tep_plugin_loader
#define TEP_PLUGIN_UNLOADER tep_plugin_unloader
#define TEP_PLUGIN_LOADER_NAME "tep_plugin_loader"
#define TEP_PLUGIN_UNLOADER_NAME "tep_plugin_unloader"
typedef int (*tep_plugin_load_func)(struct tep_handle* tep);
typedef int (*tep_plugin_unload_func)(struct tep_handle* tep);

/* A plugin keeps an array of these, which ends at one with no name. One that has a `value` takes text, and any other
 * is a flag in `set`. */
struct tep_plugin_option {
    struct tep_plugin_option* next;
    void* handle;
    char* file;
    char* name;
    char* plugin_alias;
    char* description;
    const char* value;
    void* priv;
    int set;
};

#define INVALID_PLUGIN_LIST_OPTION ((char**)-1L)

enum tep_plugin_load_priority { TEP_PLUGIN_FIRST, TEP_PLUGIN_LAST };

#pragma GCC visibility push(default)

/* Folders are read in this order, and a later plugin's handlers win: those added as first, the system's,
 * TRACEEVENT_PLUGIN_DIR, ~/.local/lib/traceevent/plugins, and those added as last. */
int tep_add_plugin_path(struct tep_handle* tep, char* path, enum tep_plugin_load_priority prio);
struct tep_plugin_list* tep_load_plugins(struct tep_handle* tep); /* NULL if none was loaded. */
void tep_unload_plugins(struct tep_plugin_list* plugin_list, struct tep_handle* tep);
/* Calls `load_plugin` for each file in those folders that has the suffix. */
void tep_load_plugins_hook(struct tep_handle* tep, const char* suffix,
                           void (*load_plugin)(struct tep_handle* tep, const char* path, const char* name, void* data),
                           void* data);
void tep_print_plugins(struct trace_seq* s, const char* prefix, const char* suffix, const struct tep_plugin_list* list);

/* Options belong to the process, and not to a handle. `name` is the plugin's, for options that have no alias. */
int tep_plugin_add_options(const char* name, struct tep_plugin_option* options);
void tep_plugin_remove_options(struct tep_plugin_option* options);
/* Sets "option" or "plugin:option", now and in plugins that load later. A `val` of NULL turns a flag over. */
int tep_plugin_add_option(const char* name, const char* val);
char** tep_plugin_list_options(void); /* Each as "plugin:option". NULL if there are none. */
void tep_plugin_free_options_list(char** list);
void tep_plugin_print_options(struct trace_seq* s);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
