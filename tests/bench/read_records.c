/* Reads every record through libtracecmd, in time order or CPU by CPU: read_records merged|apart TRACE
 * Time it with and without LD_LIBRARY_PATH=build/drop-in. */
#include <trace-cmd.h>

static int add_record(struct tracecmd_input* input, struct tep_record* record, int cpu, void* sums) {
    unsigned long long* own = sums;
    own[0] += 1;
    own[1] += record->ts + (unsigned)cpu + (unsigned)tep_data_pid(tracecmd_get_tep(input), record);
    return 0;
}

int main(int argc, char** argv) {
    unsigned long long sums[2] = {0, 0};
    struct tracecmd_input* input = argc == 3 ? tracecmd_open(argv[2], TRACECMD_FL_LOAD_NO_PLUGINS) : NULL;
    if (input == NULL) return 2;
    if (strcmp(argv[1], "merged") == 0) tracecmd_iterate_events(input, NULL, 0, add_record, sums);
    for (int cpu = 0; strcmp(argv[1], "apart") == 0 && cpu < tep_get_cpus(tracecmd_get_tep(input)); ++cpu) {
        for (struct tep_record* record; (record = tracecmd_read_data(input, cpu)) != NULL; tracecmd_free_record(record))
            add_record(input, record, cpu, sums);
    }
    tracecmd_close(input);
    printf("%llu records, sum %llx\n", sums[0], sums[1]);
    return 0;
}
