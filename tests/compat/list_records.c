/* Lists a file's records through libtracecmd: list_records TRACE [RULE] */
#include <trace-cmd.h>

static int print_record(struct tracecmd_input* input, struct tep_record* record, int cpu, void* label) {
    struct tep_handle* tep = tracecmd_get_tep(input);
    const struct tep_event* event = tep_find_event_by_record(tep, record);
    const int pid = tep_data_pid(tep, record);
    printf("%s %llu cpu=%d pid=%d %s size=%d/%d lost=%lld\n", (const char*)label, record->ts, cpu, pid,
           event == NULL ? "?" : event->name, record->size, record->record_size, record->missed_events);
    return 0;
}

static void list_instance(struct tracecmd_input* input, const char* rule) {
    if (rule != NULL && tracecmd_filter_add(input, rule, false) == NULL) puts("bad rule");
    tracecmd_iterate_events(input, NULL, 0, print_record, "merged");
    for (int cpu = 0; cpu < tep_get_cpus(tracecmd_get_tep(input)); ++cpu) {
        struct tep_record* record = tracecmd_read_cpu_first(input, cpu);
        for (; record != NULL; record = tracecmd_read_data(input, cpu)) {
            print_record(input, record, cpu, "apart");
            tracecmd_free_record(record);
        }
    }
}

/* The guest is the one whose id is one higher. */
static void list_guest(struct tracecmd_input* host) {
    const unsigned long long id = tracecmd_get_traceid(host);
    const char* name = NULL;
    const int* threads = NULL;
    int count = 0;
    if (tracecmd_get_guest_cpumap(host, id + 1, &name, &count, &threads) != 0) return;
    printf("trace %llu, guest %s:", id, name);
    for (int cpu = 0; cpu < count; ++cpu) printf(" %d", threads[cpu]);
    puts("");
}

int main(int argc, char** argv) {
    struct tracecmd_input* input = argc > 1 ? tracecmd_open(argv[1], 0) : NULL;
    if (input == NULL) return 2;
    list_instance(input, argv[2]);
    for (int i = 0; i < tracecmd_buffer_instances(input); ++i) {
        struct tracecmd_input* instance = tracecmd_buffer_instance_handle(input, i);
        puts(tracecmd_buffer_instance_name(input, i));
        list_instance(instance, NULL);
        tracecmd_close(instance);
    }
    list_guest(input);
    tracecmd_close(input);
    return 0;
}
