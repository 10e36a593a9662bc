/* A plugin with a handler, a flag and an option that takes text. */
#include <traceevent/event-parse.h>

static struct tep_plugin_option options[] = {
    {.name = "loud", .description = "End with a bang"},
    {.name = "word", .description = "What to say", .value = "hello"},
    {.name = NULL},
};

static int write_demo(struct trace_seq* s, struct tep_record* record, struct tep_event* event, void* context) {
    (void)record;
    (void)context;
    trace_seq_printf(s, "%s %s%s", options[1].value, event->name, options[0].set ? "!" : "");
    return 0;
}

int TEP_PLUGIN_LOADER(struct tep_handle* tep) {
    tep_plugin_add_options("demo.so", options);
    return tep_register_event_handler(tep, -1, "test", "demo", write_demo, NULL);
}

int TEP_PLUGIN_UNLOADER(struct tep_handle* tep) {
    tep_plugin_remove_options(options);
    return tep_unregister_event_handler(tep, -1, "test", "demo", write_demo, NULL);
}
