// The messages of programs and plugins. The library's only own is that a plugin could not be loaded.
#include <traceevent/event-utils.h>

#include <atomic>
#include <cerrno>

namespace {

std::atomic<tep_loglevel> log_level = TEP_LOG_CRITICAL;

[[gnu::format(printf, 2, 0)]] void log_at(tep_loglevel level, const char* format, va_list args) {
    if (level <= log_level) tep_vprint("libtraceevent", level, level <= TEP_LOG_WARNING, format, args);
}

}  // namespace

void tep_set_loglevel(tep_loglevel level) {
    log_level = level;
}

int tep_vprint(const char* name, tep_loglevel /*level*/, bool print_err, const char* fmt, va_list ap) {
    const int error = errno;
    fprintf(stderr, "%s: ", name);
    vfprintf(stderr, fmt, ap);
    if (print_err && error != 0) fprintf(stderr, ": %s", strerror(error));
    fputc('\n', stderr);
    return error;
}

// NOLINTNEXTLINE(bugprone-reserved-identifier): programs that replace tep_vprint call it by this name.
int __tep_vprint(const char* name, tep_loglevel level, bool print_err, const char* fmt, va_list ap) {
    return tep_vprint(name, level, print_err, fmt, ap);
}

void tep_warning(const char* fmt, ...) {
    va_list args;
    va_start(args, fmt);
    log_at(TEP_LOG_WARNING, fmt, args);
    va_end(args);
}

void tep_info(const char* fmt, ...) {
    va_list args;
    va_start(args, fmt);
    log_at(TEP_LOG_INFO, fmt, args);
    va_end(args);
}

int tep_vwarning(const char* name, const char* fmt, va_list ap) {
    return tep_vprint(name, TEP_LOG_WARNING, true, fmt, ap);
}
