#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "sequence.hpp"

namespace traceevt::compat {
namespace {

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

/// There is always room for a terminator too.
bool make_room(trace_seq& s, std::size_t more) {
    return s.state == TRACE_SEQ__GOOD && (s.len + more < s.buffer_size || grow_sequence(s, s.len + more + 1));
}

}  // namespace

int append(trace_seq& sequence, std::string_view text) noexcept {
    if (text.empty() || !make_room(sequence, text.size())) return 0;
    char* at = sequence.buffer + sequence.len;
    sequence.len += static_cast<unsigned>(text.size());
    at[text.size()] = '\0';
    std::memcpy(at, text.data(), text.size());
    return static_cast<int>(text.size());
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

int trace_seq_vprintf(trace_seq* s, const char* fmt, va_list args) {
    for (std::size_t needed = 0; make_room(*s, needed);) {
        const std::size_t room = s->buffer_size - s->len;
        va_list copy;
        va_copy(copy, args);
        const int size = std::vsnprintf(s->buffer + s->len, room, fmt, copy);
        va_end(copy);
        if (size < 0) return size;
        needed = static_cast<std::size_t>(size);
        if (needed < room) {
            s->len += static_cast<unsigned>(size);
            return size;
        }
    }
    return 0;
}

int trace_seq_printf(trace_seq* s, const char* fmt, ...) {
    va_list args;
    va_start(args, fmt);
    const int size = trace_seq_vprintf(s, fmt, args);
    va_end(args);
    return size;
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
