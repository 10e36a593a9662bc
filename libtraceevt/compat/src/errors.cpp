// Error codes in words, and messages.
#include <traceevent/event-parse.h>

namespace {

/// The header names more codes than this library returns.
const char* error_words(tep_errno error) {
    if (error >= 0) return strerror(error);
    switch (error) {
        case TEP_ERRNO__MEM_ALLOC_FAILED: return "out of memory";
        case TEP_ERRNO__PARSE_EVENT_FAILED: return "the text is not an event format with a name and an id";
        case TEP_ERRNO__READ_FORMAT_FAILED: return "the fields of the event format are not all understood";
        case TEP_ERRNO__INVALID_ARG_TYPE: return "there is no such type of argument";
        case TEP_ERRNO__INVALID_EVENT_NAME: return "the pattern for event names is malformed";
        case TEP_ERRNO__EVENT_NOT_FOUND: return "there is no such event";
        case TEP_ERRNO__SYNTAX_ERROR: return "the condition is malformed";
        case TEP_ERRNO__FILTER_NOT_FOUND: return "the filter has no rule for this event";
        case TEP_ERRNO__NO_FILTER: return "the filter has no rules";
        case TEP_ERRNO__FILTER_MISS: return "the record does not pass the filter";
        default: break;
    }
    return error > TEP_ERRNO__MEM_ALLOC_FAILED && error < TEP_ERRNO__FILTER_MISS ? "a format or a filter is malformed"
                                                                                 : nullptr;
}

}  // namespace

int tep_strerror(tep_handle* /*tep*/, tep_errno errnum, char* buf, size_t buflen) {
    const char* words = error_words(errnum);
    if (buflen != 0) snprintf(buf, buflen, "%s", words == nullptr ? "" : words);
    return words == nullptr ? -1 : 0;
}
