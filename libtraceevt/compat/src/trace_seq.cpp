#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "sequence.hpp"

namespace traceevt::compat {

[[gnu::noinline]] bool grow_sequence(trace_seq& s, std::size_t needed) {
    const std::size_t size = std::min<std::size_t>(std::max(needed, std::size_t{2} * s.buffer_size), INT_MAX);
    void* buffer = needed > size ? nullptr : std::realloc(s.buffer, size);
    if (buffer == nullptr) {
        s.state = TRACE_SEQ__MEM_ALLOC_FAILED;
        return false;
    }
    s.buffer = static_cast<char*>(buffer);
    s.buffer_size = static_cast<unsigned>(size);
    return true;
}

}  // namespace traceevt::compat

using namespace traceevt::compat;

void trace_seq_init(trace_seq* s) {
    *s = {};
    if (grow_sequence(*s, TRACE_SEQ_BUF_SIZE)) s->buffer[0] = '\0';
}

void trace_seq_reset(trace_seq* s) {
    if (s == nullptr) return;
    s->len = 0;
    s->readpos = 0;
}

void trace_seq_destroy(trace_seq* s) {
    if (s == nullptr) return;
    std::free(s->buffer);
    *s = {.state = TRACE_SEQ__BUFFER_POISONED};
}

int trace_seq_puts(trace_seq* s, const char* str) {
    return append(*s, str);
}

int trace_seq_putc(trace_seq* s, unsigned char c) {
    if (!make_room(*s, 1)) return 0;
    s->buffer[s->len++] = static_cast<char>(c);
    return 1;
}

void trace_seq_terminate(trace_seq* s) {
    if (s->len < s->buffer_size) s->buffer[s->len] = '\0';
}

int trace_seq_do_fprintf(trace_seq* s, FILE* fp) {
    if (s->state != TRACE_SEQ__GOOD) return -1;
    const std::size_t size = s->len == 0 ? 0 : strnlen(s->buffer, s->len);
    return size == 0 || std::fwrite(s->buffer, 1, size, fp) == size ? static_cast<int>(size) : -1;
}

int trace_seq_do_printf(trace_seq* s) {
    return trace_seq_do_fprintf(s, stdout);
}
