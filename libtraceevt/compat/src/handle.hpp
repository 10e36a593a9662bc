// The inside of a tep_handle, and of the events and fields that it hands out.
#pragma once

#include <deque>
#include <unordered_map>

#include "kernel.hpp"
#include "print_tree.hpp"

struct tep_cmdline {
    int pid;
    std::string name;
    std::size_t index;
};

namespace traceevt::compat {

/// The C struct, and what lies behind it.
struct ParsedField : tep_format_field {
    const Field* field = nullptr;
    std::string name_text;
    std::string type_text;
};

/// The C struct, and what lies behind it.
struct ParsedEvent : tep_event {
    /// Points the event and its fields at a Catalog's type. The C structs stay where they are.
    void bind(const EventType& bound);

    [[nodiscard]] std::span<ParsedField> common_fields() {
        return {fields.data(), static_cast<std::size_t>(format.nr_common)};
    }
    [[nodiscard]] std::span<ParsedField> own_fields() { return std::span{fields}.subspan(common_fields().size()); }

    const EventType* type = nullptr;
    std::vector<ParsedField> fields;
    std::string name_text;
    std::string system_text;
    std::unique_ptr<PrintTree> tree;
    std::atomic<bool> has_tree = false;
};

void add_print_tree(ParsedEvent& event);

/// Each event that the caller gets passes through here. A program uses few of a kernel's thousands, so only those get
/// their `print_fmt`.
inline tep_event* handed_out(tep_event* event) {
    auto* own = static_cast<ParsedEvent*>(event);
    if (own != nullptr && !own->has_tree.load(std::memory_order_acquire)) add_print_tree(*own);
    return event;
}

inline ParsedEvent& parsed(tep_event* event) {
    return *static_cast<ParsedEvent*>(event);
}

inline ParsedField& parsed(tep_format_field* field) {
    return *static_cast<ParsedField*>(field);
}

/// A handler whose event has not been parsed yet.
struct WaitingHandler {
    int id;
    std::optional<std::string> system;
    std::optional<std::string> name;
    tep_event_handler_func function;
    void* context;

    bool operator==(const WaitingHandler&) const = default;
};

/// Gives a new event the handler that waited for it, if there is one.
void attach_waiting_handler(tep_event& event);

}  // namespace traceevt::compat

struct tep_handle {
    [[nodiscard]] traceevt::compat::ParsedEvent* event(int id) const {
        return static_cast<std::size_t>(id) < by_id.size() ? by_id[static_cast<std::size_t>(id)] : nullptr;
    }

    traceevt::compat::Kernel kernel;
    std::atomic<int> references = 1;

    // As the caller stated them.
    int flags = 0;
    int cpus = 0;
    int long_size = 0;
    int page_size = 0;
    bool local_big_endian = tep_is_bigendian() != 0;
    std::optional<kbuf::Layout> header_page;
    bool prints_filters = false;
    /// By tep_plugin_load_priority.
    std::array<std::vector<std::string>, 2> plugin_folders;

    /// In the Catalog's order.
    std::deque<traceevt::compat::ParsedEvent> events;
    std::vector<traceevt::compat::ParsedEvent*> by_id;
    std::vector<tep_event*> in_id_order;
    std::unordered_multimap<std::string_view, tep_event*> by_name;
    std::vector<tep_event*> listed;
    tep_event_sort_type listed_by = TEP_EVENT_SORT_ID;
    /// There once an event is.
    std::optional<traceevt::FlagsPrinter> flags_printer;

    std::vector<traceevt::compat::WaitingHandler> waiting_handlers;
    std::map<std::string, tep_func_handler, std::less<>> print_functions;

    std::deque<tep_cmdline> tasks;
    std::unordered_map<int, tep_cmdline*> tasks_by_pid;
};
