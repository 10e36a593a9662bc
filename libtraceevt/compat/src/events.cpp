// Parsing, finding and listing events.
#include <algorithm>
#include <tuple>

#include "handle.hpp"

using namespace traceevt;
using namespace traceevt::compat;

namespace {

unsigned long c_field_flags(const Field& field) {
    const auto if_set = [](bool condition, unsigned long flag) { return condition ? flag : 0UL; };
    const auto names = [&](std::string_view word) { return field.type.find(word) != std::string::npos; };
    const bool array = names("[");
    const bool pointer = field.type.find('*') < field.type.find('[');
    const bool dynamic = field.storage != Field::Storage::Inline && field.storage != Field::Storage::Tail;
    return if_set(array, TEP_FIELD_IS_ARRAY) | if_set(pointer, TEP_FIELD_IS_POINTER) |
           if_set(field.declared_signed, TEP_FIELD_IS_SIGNED) | if_set(dynamic, TEP_FIELD_IS_DYNAMIC) |
           if_set(array && (names("char") || names("u8") || names("s8")), TEP_FIELD_IS_STRING) |
           if_set(names("long"), TEP_FIELD_IS_LONG) |
           if_set(field.storage == Field::Storage::Relative, TEP_FIELD_IS_RELATIVE);
}

void describe_field(ParsedField& out, const Field& field) {
    if (out.field == nullptr) {
        out.name_text = field.name;
        out.type_text = field.type;
        out.name = out.alias = out.name_text.data();
        out.type = out.type_text.data();
        out.offset = static_cast<int>(field.offset);
        out.size = static_cast<int>(field.size);
        out.flags = c_field_flags(field);
    }
    out.field = &field;
    const bool array = (out.flags & TEP_FIELD_IS_ARRAY) != 0;
    out.elementsize = array ? field.value_size : field.size;
    out.arraylen = array && field.storage == Field::Storage::Inline ? field.size / field.value_size : 0;
}

tep_format_field* chain_fields(std::span<ParsedField> fields, tep_event& event) {
    for (ParsedField& field : fields) {
        field.event = &event;
        field.next = &field == &fields.back() ? nullptr : &field + 1;
    }
    return fields.empty() ? nullptr : fields.data();
}

int c_event_flags(const EventType& type) {
    const int failed = type.fault().empty() ? 0 : static_cast<int>(TEP_EVENT_FL_FAILED);
    if (type.system() != "ftrace") return failed;
    return failed | TEP_EVENT_FL_ISFTRACE | (type.name() == "bprint" ? TEP_EVENT_FL_ISBPRINT : 0);
}

ParsedEvent& add_event(tep_handle& tep, const EventType& type) {
    ParsedEvent& event = tep.events.emplace_back();
    event.tep = &tep;
    event.name_text = type.name();
    event.system_text = type.system();
    event.name = event.name_text.data();
    event.system = event.system_text.data();
    event.id = type.id();
    event.flags = c_event_flags(type);
    event.bind(type);

    if (type.id() >= tep.by_id.size()) tep.by_id.resize(type.id() + 1U);
    if (tep.by_id[type.id()] == nullptr) tep.by_id[type.id()] = &event;
    tep.in_id_order.insert(std::ranges::upper_bound(tep.in_id_order, event.id, {}, &tep_event::id), &event);
    tep.by_name.emplace(event.name_text, &event);
    tep.listed.clear();
    if (!tep.flags_printer) tep.flags_printer.emplace(tep.kernel.catalog(), Style::TraceCmd);
    attach_waiting_handler(event);
    return event;
}

/// The events come in the order of their ids, which settles ties.
void sort_events(std::span<tep_event*> events, tep_event_sort_type order) {
    if (order == TEP_EVENT_SORT_ID) return;
    std::ranges::stable_sort(events, [by_name = order == TEP_EVENT_SORT_NAME](const tep_event* a, const tep_event* b) {
        const int first = by_name ? std::strcmp(a->name, b->name) : std::strcmp(a->system, b->system);
        if (first != 0) return first < 0;
        return (by_name ? std::strcmp(a->system, b->system) : std::strcmp(a->name, b->name)) < 0;
    });
}

}  // namespace

void ParsedEvent::bind(const EventType& bound) {
    type = &bound;
    fields.resize(bound.fields().size());
    for (std::size_t i = 0; i < fields.size(); ++i) describe_field(fields[i], bound.fields()[i]);
    format.nr_fields = static_cast<int>(bound.own_fields().size());
    format.nr_common = static_cast<int>(fields.size()) - format.nr_fields;
    format.common_fields = chain_fields(common_fields(), *this);
    format.fields = chain_fields(own_fields(), *this);
}

static tep_errno parse_event(tep_handle* tep, tep_event** eventp, const char* buf, unsigned long size,
                             const char* sys) {
    *eventp = nullptr;
    if (tep == nullptr || buf == nullptr || sys == nullptr) return TEP_ERRNO__PARSE_EVENT_FAILED;
    try {
        const EventType& type = tep->kernel.add_format(sys, std::string{text_at(buf, size)});
        *eventp = &add_event(*tep, type);
        return type.fault().empty() ? TEP_ERRNO__SUCCESS : TEP_ERRNO__READ_FORMAT_FAILED;
    } catch (const Error&) {
        return TEP_ERRNO__PARSE_EVENT_FAILED;
    } catch (const std::exception&) {
        return TEP_ERRNO__MEM_ALLOC_FAILED;
    }
}

tep_errno tep_parse_event(tep_handle* tep, const char* buf, unsigned long size, const char* sys) {
    tep_event* event = nullptr;
    return parse_event(tep, &event, buf, size, sys);
}

tep_errno tep_parse_format(tep_handle* tep, tep_event** eventp, const char* buf, unsigned long size, const char* sys) {
    const tep_errno result = parse_event(tep, eventp, buf, size, sys);
    handed_out(*eventp);
    return result;
}

tep_event* tep_find_event(tep_handle* tep, int id) {
    return handed_out(tep->event(id));
}

tep_event* tep_find_event_by_name(tep_handle* tep, const char* sys, const char* name) {
    if (name == nullptr) return nullptr;
    tep_event* found = nullptr;
    for (auto [entry, end] = tep->by_name.equal_range(name); entry != end; ++entry) {
        tep_event* event = entry->second;
        if (sys != nullptr && std::strcmp(event->system, sys) != 0) continue;
        if (found == nullptr || event->id < found->id) found = event;
    }
    return handed_out(found);
}

int tep_get_events_count(tep_handle* tep) {
    return tep == nullptr ? 0 : static_cast<int>(tep->in_id_order.size());
}

tep_event* tep_get_event(tep_handle* tep, int index) {
    return index >= 0 && index < tep_get_events_count(tep)
               ? handed_out(tep->in_id_order[static_cast<std::size_t>(index)])
               : nullptr;
}

tep_event* tep_get_first_event(tep_handle* tep) {
    return tep_get_event(tep, 0);
}

tep_event** tep_list_events(tep_handle* tep, tep_event_sort_type sort_type) {
    if (tep == nullptr) return nullptr;
    if (!tep->listed.empty() && tep->listed_by == sort_type) return tep->listed.data();
    return or_else<tep_event**>(nullptr, [&] {
        tep->listed.reserve(tep->in_id_order.size() + 1);
        tep->listed.clear();
        std::ranges::transform(tep->in_id_order, std::back_inserter(tep->listed), handed_out);
        sort_events(tep->listed, sort_type);
        tep->listed.push_back(nullptr);
        tep->listed_by = sort_type;
        return tep->listed.data();
    });
}

tep_event** tep_list_events_copy(tep_handle* tep, tep_event_sort_type sort_type) {
    if (tep == nullptr) return nullptr;
    tep_event** list = malloc_list<tep_event>(tep->in_id_order, handed_out);
    if (list != nullptr) sort_events({list, tep->in_id_order.size()}, sort_type);
    return list;
}
