// tep_print_event and its kin.
#include <algorithm>
#include <traceevt/common_fields.hpp>
#include <traceevt/limits.hpp>

#include "handle.hpp"
#include "sequence.hpp"

using namespace traceevt;
using namespace traceevt::compat;

namespace {

/// One `%` of the caller's layout. It differs from printf's in what it means for a time.
struct Placeholder {
    std::string_view text;
    /// The text up to its length and type.
    std::string_view flags;
    bool left = false;
    bool zero = false;
    /// Whether it has no flags but these two.
    bool plain = true;
    std::uint64_t width = 0;
    std::optional<std::uint64_t> precision;
    /// How many `l` stand before the type; `z` and `j` count as one and two.
    unsigned longs = 0;
    char type = '\0';
};

std::uint64_t take_layout_number(const char*& at) {
    std::uint64_t number = 0;
    while (*at >= '0' && *at <= '9')
        number = std::min<std::uint64_t>(number * 10 + static_cast<unsigned>(*at++ - '0'), INT32_MAX);
    return number;
}

[[gnu::always_inline]] inline Placeholder take_placeholder(const char*& at) {
    Placeholder place;
    const char* start = at++;
    for (; *at == '-' || *at == '0' || *at == '+' || *at == ' ' || *at == '#'; ++at) {
        place.left = place.left || *at == '-';
        place.zero = place.zero || *at == '0';
        place.plain = place.plain && (*at == '-' || *at == '0');
    }
    place.width = take_layout_number(at);
    if (*at == '.') place.precision = take_layout_number(++at);
    const char* flags_end = at;
    for (; *at == 'l' || *at == 'h' || *at == 'z' || *at == 'j' || *at == 'L'; ++at) {
        if (*at != 'h') place.longs += *at == 'l' || *at == 'z' ? 1 : 2;
    }
    place.flags = {start, flags_end};
    place.type = *at;
    if (*at != '\0') ++at;
    place.text = {start, at};
    return place;
}

[[gnu::always_inline]] inline void write_placed(trace_seq& out, std::string_view text, const Placeholder& place,
                                                char filler = ' ') {
    const auto width = static_cast<std::size_t>(place.width);
    if (!make_room(out, text.size() + width + kPaddingStep)) return;
    out.len = static_cast<unsigned>(write_aligned(out.buffer + out.len, text, width, place.left, filler) - out.buffer);
}

void write_layout_string(trace_seq& out, std::string_view text, const Placeholder& place) {
    write_placed(out, text.substr(0, static_cast<std::size_t>(place.precision.value_or(text.size()))), place);
}

[[gnu::always_inline]] inline void write_unsigned(trace_seq& out, std::uint64_t value, const Placeholder& place) {
    std::array<char, 20> digits;
    write_placed(out, {digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr}, place,
                 place.zero ? '0' : ' ');
}

void write_layout_number(trace_seq& out, long long value, const Placeholder& place) {
    if (value >= 0 && place.type == 'd' && place.plain && !place.precision) {
        return write_unsigned(out, static_cast<std::uint64_t>(value), place);
    }
    std::array<char, 32> format{};
    if (place.flags.size() + 3 >= format.size()) return;
    char* end = format.data() + place.flags.copy(format.data(), place.flags.size());
    if (place.longs == 0) {
        *end = place.type;
        trace_seq_printf(&out, format.data(), static_cast<int>(value));
    } else {
        *std::fill_n(end, 2, 'l') = place.type;
        trace_seq_printf(&out, format.data(), value);
    }
}

void write_seconds(trace_seq& out, std::uint64_t seconds, std::uint64_t fraction, std::uint64_t decimals) {
    write_unsigned(out, seconds, {.width = 5});
    append(out, ".");
    write_unsigned(out, fraction, {.zero = true, .width = decimals});
}

/// The width is the number of decimals, and the precision a divisor.
void write_layout_time(trace_seq& out, std::uint64_t time, const Placeholder& place) {
    // Nearly every caller asks for microseconds, and a division by a constant is far quicker.
    if (place.width == 6 && place.precision == 1000U) {
        time = (time + 500) / 1000;
        return write_seconds(out, time / 1'000'000, time % 1'000'000, 6);
    }
    if (const std::uint64_t divisor = place.precision.value_or(0); divisor != 0) time = (time + divisor / 2) / divisor;

    const std::uint64_t decimals = std::min<std::uint64_t>(place.width, 19);
    std::uint64_t unit = 1;
    for (std::uint64_t i = 0; i < decimals; ++i) unit *= 10;
    // trace-cmd asks for `%12d` where a clock counts ticks, and means a width by it.
    if (place.width == 0 || (!place.precision && time <= unit)) return write_unsigned(out, time, {.width = 12});
    write_seconds(out, time / unit, time % unit, decimals);
}

void write_event_info(trace_seq& out, tep_record& record, ParsedEvent& event) {
    if ((event.flags & TEP_EVENT_FL_PRINTRAW) != 0) return tep_record_print_fields(&out, &record, &event);
    const bool handled = event.handler != nullptr && (event.flags & TEP_EVENT_FL_NOHANDLE) == 0 &&
                         event.handler(&out, &record, &event, event.context) == 0;
    if (!handled) event.tep->kernel.write_event(out, *event.type, bytes_at(record.data, record.size), record.ts);
}

void write_text_item(trace_seq& out, tep_record& record, ParsedEvent& event, std::string_view item,
                     const Placeholder& place) {
    // Of a known size, so that each comparison is one instruction.
    const auto is = [&]<std::size_t kSize>(const char (&word)[kSize]) {
        return item.size() == kSize - 1 && std::memcmp(item.data(), word, kSize - 1) == 0;
    };
    if (is(TEP_PRINT_INFO)) return write_event_info(out, record, event);
    if (is(TEP_PRINT_INFO_RAW)) return tep_record_print_fields(&out, &record, &event);
    if (is(TEP_PRINT_NAME)) {
        item = event.name_text;
    } else if (is(TEP_PRINT_COMM)) {
        item = tep_data_comm_from_pid(event.tep, tep_data_pid(event.tep, &record));
    } else if (is(TEP_PRINT_LATENCY)) {
        const Bytes payload = bytes_at(record.data, record.size);
        const std::string flags = or_else(std::string{}, [&] { return event.tep->flags_printer->text(payload); });
        return write_layout_string(out, flags, place);
    }
    write_layout_string(out, item, place);
}

void write_number_item(trace_seq& out, tep_record& record, tep_handle* tep, int item, const Placeholder& place) {
    switch (static_cast<unsigned>(item)) {
        case TEP_PRINT_TIME: return write_layout_time(out, record.ts, place);
        case TEP_PRINT_PID: return write_layout_number(out, tep_data_pid(tep, &record), place);
        case TEP_PRINT_CPU: return write_layout_number(out, record.cpu, place);
        default: return write_layout_number(out, item, place);
    }
}

}  // namespace

void tep_print_event(tep_handle* tep, trace_seq* s, tep_record* record, const char* fmt, ...) {
    const bool whole = record->size >= static_cast<int>(common::kSize);
    tep_event* event = whole ? tep_find_event_by_record(tep, record) : nullptr;
    if (event == nullptr) {
        append(*s, "[UNKNOWN EVENT]");
        return;
    }
    va_list args;
    va_start(args, fmt);
    while (*fmt != '\0') {
        if (*fmt != '%') {
            append(*s, {fmt++, 1});
            continue;
        }
        const Placeholder place = take_placeholder(fmt);
        switch (place.type) {
            case 's': write_text_item(*s, *record, parsed(event), va_arg(args, const char*), place); break;
            case 'd':
            case 'i':
            case 'o':
            case 'u':
            case 'x':
            // The TEP_PRINT_ names are `int`, whatever length the layout gives the number that they stand for.
            case 'X': write_number_item(*s, *record, tep, va_arg(args, int), place); break;
            case '%': trace_seq_putc(s, '%'); break;
            default: append(*s, place.text);
        }
    }
    va_end(args);
    trace_seq_terminate(s);
}

void tep_print_fields(trace_seq* s, void* data, int size, tep_event* event) {
    event->tep->kernel.write_fields(*s, *parsed(event).type, bytes_at(data, size));
}

void tep_record_print_fields(trace_seq* s, tep_record* record, tep_event* event) {
    tep_print_fields(s, record->data, record->size, event);
}

void tep_record_print_selected_fields(trace_seq* s, tep_record* record, tep_event* event,
                                      unsigned long long select_mask) {
    for (ParsedField& field : parsed(event).own_fields()) {
        if ((select_mask & 1) != 0) {
            trace_seq_putc(s, ' ');
            append(*s, field.name_text);
            trace_seq_putc(s, '=');
            tep_print_field_content(s, record->data, record->size, &field);
        }
        select_mask >>= 1;
    }
    trace_seq_terminate(s);
}

void tep_print_field_content(trace_seq* s, void* data, int size, tep_format_field* field) {
    field->event->tep->kernel.write_field(*s, *parsed(field->event).type, *parsed(field).field, bytes_at(data, size));
}

void tep_print_field(trace_seq* s, void* data, tep_format_field* field) {
    // An array at the record's end has no length of its own, so none of it can be shown.
    const bool is_tail = parsed(field).field->storage == Field::Storage::Tail;
    const bool is_text = (field->flags & TEP_FIELD_IS_STRING) != 0;
    const char* start = static_cast<const char*>(data) + field->offset;
    const int size = is_tail ? field->offset + (is_text ? static_cast<int>(std::strlen(start)) + 1 : 0)
                             : static_cast<int>(limits::kSubBufferSize);
    tep_print_field_content(s, data, size, field);
}

int tep_print_num_field(trace_seq* s, const char* fmt, tep_event* event, const char* name, tep_record* record,
                        int err) {
    unsigned long long value = 0;
    if (tep_get_field_val(s, event, name, record, &value, err) != 0) return -1;
    return trace_seq_printf(s, fmt, value);
}

int tep_print_func_field(trace_seq* s, const char* fmt, tep_event* event, const char* name, tep_record* record,
                         int err) {
    unsigned long long address = 0;
    if (tep_get_field_val(s, event, name, record, &address, err) != 0) return -1;
    return or_else(-1, [&] {
        const Function function = event->tep->kernel.function_at(address);
        const std::string text = function.name == nullptr
                                     ? "0x" + hex_digits(address, 8)
                                     : function.name + ("/0x" + hex_digits(address - function.start));
        return trace_seq_printf(s, fmt, text.c_str());
    });
}
