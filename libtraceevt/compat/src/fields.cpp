// Finding fields and reading their values. None of this may look at a record's `size`: callers leave it unset.
#include <traceevt/common_fields.hpp>
#include <traceevt/limits.hpp>

#include "handle.hpp"

using namespace traceevt;
using namespace traceevt::compat;

namespace {

/// Most names differ at once, and that is not worth a call.
[[gnu::always_inline]] inline ParsedField* field_named(std::span<ParsedField> fields, const char* name) {
    for (ParsedField& field : fields) {
        if (field.name[0] == name[0] && field.name[1] == name[1] && std::strcmp(field.name, name) == 0) return &field;
    }
    return nullptr;
}

[[gnu::cold]] int note_field_failure(trace_seq* s, int wanted, const char* format, const char* name) {
    if (wanted != 0 && s != nullptr) trace_seq_printf(s, format, name);
    return -1;
}

int note_missing_field(trace_seq* s, int wanted, const char* name) {
    return note_field_failure(s, wanted, "<no field %s>", name);
}

[[gnu::always_inline]] inline int read_named(trace_seq* s, std::span<ParsedField> fields, const char* name,
                                             const tep_record* record, unsigned long long* value, int err) {
    ParsedField* field = field_named(fields, name);
    if (field == nullptr) return note_missing_field(s, err, name);
    return tep_read_number_field(field, record->data, value) == 0
               ? 0
               : note_field_failure(s, err, "<%s is no number>", name);
}

tep_format_field** list_of_fields(std::span<ParsedField> fields) {
    return malloc_list<tep_format_field>(fields, [](ParsedField& field) { return &field; });
}

}  // namespace

tep_format_field** tep_event_common_fields(tep_event* event) {
    return list_of_fields(parsed(event).common_fields());
}

tep_format_field** tep_event_fields(tep_event* event) {
    return list_of_fields(parsed(event).own_fields());
}

tep_format_field* tep_find_common_field(tep_event* event, const char* name) {
    return field_named(parsed(event).common_fields(), name);
}

tep_format_field* tep_find_field(tep_event* event, const char* name) {
    return field_named(parsed(event).own_fields(), name);
}

tep_format_field* tep_find_any_field(tep_event* event, const char* name) {
    return field_named(parsed(event).fields, name);
}

unsigned long long tep_read_number(tep_handle* tep, const void* ptr, int size) {
    const ByteOrder order = tep == nullptr ? kHostOrder : tep->kernel.abi().order;
    if (size == 4) return kbuf::load<std::uint32_t>(byte_pointer(ptr), order);
    if (size == 8) return kbuf::load<std::uint64_t>(byte_pointer(ptr), order);
    if (size == 2) return kbuf::load<std::uint16_t>(byte_pointer(ptr), order);
    return size == 1 ? kbuf::load<std::uint8_t>(byte_pointer(ptr), order) : 0;
}

int tep_read_number_field(tep_format_field* field, const void* data, unsigned long long* value) {
    if (field == nullptr || (field->size != 4 && field->size != 8 && field->size != 2 && field->size != 1)) return -1;
    *value = tep_read_number(field->event->tep, byte_pointer(data) + field->offset, field->size);
    return 0;
}

int tep_get_field_val(trace_seq* s, tep_event* event, const char* name, tep_record* record, unsigned long long* val,
                      int err) {
    return event == nullptr ? -1 : read_named(s, parsed(event).own_fields(), name, record, val, err);
}

int tep_get_common_field_val(trace_seq* s, tep_event* event, const char* name, tep_record* record,
                             unsigned long long* val, int err) {
    return event == nullptr ? -1 : read_named(s, parsed(event).common_fields(), name, record, val, err);
}

int tep_get_any_field_val(trace_seq* s, tep_event* event, const char* name, tep_record* record, unsigned long long* val,
                          int err) {
    return event == nullptr ? -1 : read_named(s, parsed(event).fields, name, record, val, err);
}

void* tep_get_field_raw(trace_seq* s, tep_event* event, const char* name, tep_record* record, int* len, int err) {
    if (event == nullptr) return nullptr;
    const ParsedField* field = field_named(parsed(event).own_fields(), name);
    if (field == nullptr) {
        note_missing_field(s, err, name);
        return nullptr;
    }
    Bytes value = bytes_at(byte_pointer(record->data) + field->offset, field->size);
    if ((field->flags & TEP_FIELD_IS_DYNAMIC) != 0) {
        value = field->field->bytes({byte_pointer(record->data), limits::kSubBufferSize}).value_or(Bytes{});
        // Callers read strings without a look at the length.
        if (value.empty()) value = bytes_at("", 0);
    }
    if (len != nullptr) *len = static_cast<int>(value.size());
    return writable(value.data());
}

int tep_data_type(tep_handle* tep, tep_record* rec) {
    return common::type(byte_pointer(rec->data), tep->kernel.abi().order);
}

int tep_data_pid(tep_handle* tep, tep_record* rec) {
    return common::pid(byte_pointer(rec->data), tep->kernel.abi().order);
}

int tep_data_flags(tep_handle* /*tep*/, tep_record* rec) {
    return common::flags(byte_pointer(rec->data));
}

int tep_data_preempt_count(tep_handle* /*tep*/, tep_record* rec) {
    return common::preempt_count(byte_pointer(rec->data));
}

tep_event* tep_find_event_by_record(tep_handle* tep, tep_record* record) {
    return handed_out(tep->event(tep_data_type(tep, record)));
}

bool tep_record_is_event(tep_record* record, tep_event* event) {
    return tep_data_type(event->tep, record) == event->id;
}
