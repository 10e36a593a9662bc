/* A program for libtraceevent, built once against it and once against traceevt-compat.
 * dump_trace formats|records|raw|text FILE, where FILE is a sound, uncompressed trace.dat of version 6. */
#include <stdlib.h>
#include <traceevent/event-parse.h>
#include <traceevent/kbuffer.h>

static struct tep_handle* tep;
static char* file;
static char* at;

static void fail(const char* cause) {
    fprintf(stderr, "dump_trace: %s\n", cause);
    exit(2);
}

static unsigned long long take_number(int size) {
    at += size;
    return tep_read_number(tep, at - size, size);
}

static char* take_string(void) {
    char* string = at;
    at += strlen(at) + 1;
    return string;
}

static void take_table(int size_bytes, int (*parse)(struct tep_handle*, const char*)) {
    const size_t size = (size_t)take_number(size_bytes);
    char* text = strndup(at, size);
    if (parse(tep, text) != 0) fail("a table was refused");
    free(text);
    at += size;
}

static void take_formats(const char* system) {
    for (unsigned long long left = take_number(4); left > 0; --left) {
        const unsigned long size = (unsigned long)take_number(8);
        if (tep_parse_event(tep, at, size, system) != 0) fail("a format was refused");
        at += size;
    }
}

/* Leaves `at` at the table of CPUs. */
static void take_header(void) {
    at = file + 10;
    if (strcmp(take_string(), "6") != 0) fail("the file is not of version 6");
    tep_set_file_bigendian(tep, *at++ ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN);
    tep_set_long_size(tep, *at++);
    tep_set_page_size(tep, (int)take_number(4));
    take_string();
    unsigned long size = (unsigned long)take_number(8);
    if (tep_parse_header_page(tep, at, size, tep_get_long_size(tep)) != 0) fail("the header page was refused");
    tep_set_long_size(tep, tep_get_header_page_size(tep));
    at += size;
    take_string();
    size = (unsigned long)take_number(8);
    at += size;
    take_formats("ftrace");
    for (unsigned long long left = take_number(4); left > 0; --left) take_formats(take_string());
    take_table(4, tep_parse_kallsyms);
    take_table(4, tep_parse_printk_formats);
    take_table(8, tep_parse_saved_cmdlines);
    tep_set_cpus(tep, (int)take_number(4));
    while (strcmp(take_string(), "options  ") == 0) {
        while (take_number(2) != 0) {
            size = (unsigned long)take_number(4);
            at += size;
        }
    }
}

static void dump_field_list(struct tep_format_field** fields) {
    const unsigned long from_print_format = TEP_FIELD_IS_FLAG | TEP_FIELD_IS_SYMBOLIC;
    for (struct tep_format_field** field = fields; *field != NULL; ++field) {
        const struct tep_format_field* f = *field;
        printf("  %s.%s '%s' at %d size %d flags %#lx", f->event->name, f->name, f->type, f->offset, f->size,
               f->flags & ~from_print_format);
        /* libtraceevent knows an array's shape only if its bound is a plain number. */
        const char* bound = strchr(f->type, '[');
        const size_t digits = bound == NULL ? 0 : strspn(bound + 1, "0123456789");
        if (bound == NULL || (digits > 0 && bound[1 + digits] == ']')) printf(" %u of %u", f->arraylen, f->elementsize);
        putchar('\n');
    }
    free(fields);
}

static void dump_formats(void) {
    printf("%d events, sub-buffers of %d\n", tep_get_events_count(tep), tep_get_sub_buffer_size(tep));
    for (struct tep_event** event = tep_list_events(tep, TEP_EVENT_SORT_SYSTEM); *event != NULL; ++event) {
        const struct tep_event* e = *event;
        printf("%s/%s %d: %d + %d\n", e->system, e->name, e->id, e->format.nr_common, e->format.nr_fields);
        dump_field_list(tep_event_common_fields(*event));
        dump_field_list(tep_event_fields(*event));
    }
}

static void dump_record(struct tep_record* record) {
    struct tep_event* event = tep_find_event_by_record(tep, record);
    const int pid = tep_data_pid(tep, record);
    printf("%d %llu at %llu size %d/%d lost %lld type %d pid %d '%s' flags %d %d", record->cpu, record->ts,
           record->offset, record->size, record->record_size, record->missed_events, tep_data_type(tep, record), pid,
           tep_data_comm_from_pid(tep, pid), tep_data_flags(tep, record), tep_data_preempt_count(tep, record));
    for (struct tep_format_field* field = event ? event->format.fields : NULL; field != NULL; field = field->next) {
        if (field->offset + field->size > record->size) continue;
        unsigned long long value = 0;
        const int failed = tep_get_field_val(NULL, event, field->name, record, &value, 0);
        int size = 0;
        const unsigned char* bytes = tep_get_field_raw(NULL, event, field->name, record, &size, 0);
        printf(" %s=%d:%llu:", field->name, failed, value);
        for (int i = 0; i < size; ++i) printf("%02x", bytes[i]);
    }
    putchar('\n');
}

static void dump_text(struct tep_record* record) {
    struct trace_seq line;
    trace_seq_init(&line);
    tep_print_event(tep, &line, record, "%s: %16s-%-5d [%03d] %6.1000d %s |", TEP_PRINT_NAME, TEP_PRINT_COMM,
                    TEP_PRINT_PID, TEP_PRINT_CPU, TEP_PRINT_TIME, TEP_PRINT_INFO);
    tep_print_event(tep, &line, record, "%s\n", TEP_PRINT_INFO_RAW);
    trace_seq_do_printf(&line);
    trace_seq_destroy(&line);
}

static void dump_events(struct kbuffer* reader, char* page, int cpu, void (*dump)(struct tep_record*)) {
    struct tep_record record = {.cpu = cpu};
    kbuffer_load_subbuffer(reader, page);
    for (; (record.data = kbuffer_read_event(reader, &record.ts)) != NULL; kbuffer_next_event(reader, NULL)) {
        record.offset = (unsigned)kbuffer_curr_offset(reader);
        record.size = kbuffer_event_size(reader);
        record.record_size = kbuffer_curr_size(reader);
        record.missed_events = kbuffer_missed_events(reader);
        dump(&record);
    }
}

static void dump_raw(struct kbuffer* reader, char* page) {
    kbuffer_load_subbuffer(reader, page);
    printf("page %llu, %d bytes\n", kbuffer_subbuf_timestamp(reader, page), kbuffer_subbuffer_size(reader));
    struct kbuffer_raw_info info = {.next = page + kbuffer_start_of_data(reader)};
    for (void* header = info.next; kbuffer_raw_get(reader, page, &info) != NULL; header = info.next) {
        unsigned size = 0;
        const char* payload = kbuffer_translate_data(tep_is_file_bigendian(tep) != tep_is_bigendian(), header, &size);
        printf("  type %d length %d delta %llu %u, payload %td %u\n", info.type, info.length, info.delta,
               kbuffer_ptr_delta(reader, header), payload == NULL ? 0 : payload - page, size);
    }
}

static void dump_pages(const char* mode) {
    struct kbuffer* reader = kbuffer_alloc(tep_get_long_size(tep) == 8 ? KBUFFER_LSIZE_8 : KBUFFER_LSIZE_4,
                                           tep_is_file_bigendian(tep) ? KBUFFER_ENDIAN_BIG : KBUFFER_ENDIAN_LITTLE);
    for (int cpu = 0; cpu < tep_get_cpus(tep); ++cpu) {
        char* page = file + take_number(8);
        for (const char* end = page + take_number(8); page < end; page += tep_get_page_size(tep)) {
            if (strcmp(mode, "raw") == 0) {
                dump_raw(reader, page);
            } else {
                dump_events(reader, page, cpu, strcmp(mode, "text") == 0 ? dump_text : dump_record);
            }
        }
    }
    kbuffer_free(reader);
}

int main(int argc, char** argv) {
    FILE* input = argc == 3 ? fopen(argv[2], "rb") : NULL;
    if (input == NULL || fseek(input, 0, SEEK_END) != 0) fail("usage: dump_trace formats|records|raw|text FILE");
    const size_t size = (size_t)ftell(input);
    rewind(input);
    file = malloc(size);
    if (file == NULL || fread(file, 1, size, input) != size) fail("the file cannot be read");
    fclose(input);

    tep = tep_alloc();
    take_header();
    strcmp(argv[1], "formats") == 0 ? dump_formats() : dump_pages(argv[1]);
    tep_free(tep);
    free(file);
    return 0;
}
