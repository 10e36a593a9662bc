/* Walks the events of an ftrace sub-buffer. Source-compatible with libtraceevent's header of this name. */
#ifndef TRACEEVT_COMPAT_KBUFFER_H
#define TRACEEVT_COMPAT_KBUFFER_H

#ifndef TS_SHIFT
#define TS_SHIFT 27
#endif

#ifdef __cplusplus
extern "C" {
#endif

enum kbuffer_endian { KBUFFER_ENDIAN_BIG, KBUFFER_ENDIAN_LITTLE, KBUFFER_ENDIAN_SAME_AS_HOST };
enum kbuffer_long_size { KBUFFER_LSIZE_4, KBUFFER_LSIZE_8, KBUFFER_LSIZE_SAME_AS_HOST };
enum { KBUFFER_TYPE_PADDING = 29, KBUFFER_TYPE_TIME_EXTEND = 30, KBUFFER_TYPE_TIME_STAMP = 31 };

struct kbuffer;

struct kbuffer_raw_info {
    int type;   /* The type field of the record's header. */
    int length; /* The bytes between the header and the next record. */
    unsigned long long delta;
    void* next;
};

#pragma GCC visibility push(default)

struct kbuffer* kbuffer_alloc(enum kbuffer_long_size size, enum kbuffer_endian endian);
/* A second reader that stands at the same event. */
struct kbuffer* kbuffer_dup(struct kbuffer* kbuf);
void kbuffer_free(struct kbuffer* kbuf);
/* For sub-buffers of Linux 2.6.28 to 2.6.30. It counts from the next load. */
void kbuffer_set_old_format(struct kbuffer* kbuf);

/* Goes to the first event. The bytes are not copied. Returns 0, or -1 if the header is impossible. */
int kbuffer_load_subbuffer(struct kbuffer* kbuf, void* subbuffer);
/* Takes in events that were written since the load, and keeps its place. */
int kbuffer_refresh(struct kbuffer* kbuf);
void* kbuffer_subbuffer(struct kbuffer* kbuf);
/* The bytes of records in the loaded sub-buffer. */
int kbuffer_subbuffer_size(struct kbuffer* kbuf);
/* The size of a sub-buffer's header. */
int kbuffer_start_of_data(struct kbuffer* kbuf);

/* Each returns an event's payload, or NULL at the end or at a damaged record. `ts` may be NULL. */
void* kbuffer_read_event(struct kbuffer* kbuf, unsigned long long* ts);
void* kbuffer_next_event(struct kbuffer* kbuf, unsigned long long* ts);
void* kbuffer_read_at_offset(struct kbuffer* kbuf, int offset, unsigned long long* ts);

/* Moves as many events as fit in `len` bytes into a new sub-buffer. Returns the index at which the last of them
 * ended, 0 if no events are left, or -1 if not even one fits. */
int kbuffer_read_buffer(struct kbuffer* kbuf, void* buffer, int len);

/* About the current event. An offset counts from the sub-buffer's start, an index from the end of its header. */
unsigned long long kbuffer_timestamp(struct kbuffer* kbuf);
int kbuffer_curr_offset(struct kbuffer* kbuf);
int kbuffer_curr_index(struct kbuffer* kbuf);
int kbuffer_curr_size(struct kbuffer* kbuf);  /* With the record's header. */
int kbuffer_event_size(struct kbuffer* kbuf); /* Without it. */
/* The events lost just before this one, or -1 if the kernel did not count them. */
int kbuffer_missed_events(struct kbuffer* kbuf);

/* These take any sub-buffer or record header of the reader's layout, loaded or not. */
unsigned long long kbuffer_subbuf_timestamp(struct kbuffer* kbuf, void* subbuf);
unsigned int kbuffer_ptr_delta(struct kbuffer* kbuf, void* ptr);
/* Describes the record at `info->next`, of any kind, and moves `next` on. NULL at the end. */
struct kbuffer_raw_info* kbuffer_raw_get(struct kbuffer* kbuf, void* subbuf, struct kbuffer_raw_info* info);
/* The payload of the record at `data`, or NULL if it is no event. `swap` says that its byte order is foreign. */
void* kbuffer_translate_data(int swap, void* data, unsigned int* size);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
