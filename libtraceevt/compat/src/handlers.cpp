// The caller's own code for an event's text, and for the functions that print formats call.
#include <algorithm>

#include "handle.hpp"

using namespace traceevt;
using namespace traceevt::compat;

namespace {

WaitingHandler waiting_handler(int id, const char* system, const char* name, tep_event_handler_func function,
                               void* context) {
    const auto optional = [](const char* text) {
        return text == nullptr ? std::nullopt : std::optional<std::string>{text};
    };
    return {std::max(id, -1), optional(system), optional(name), function, context};
}

bool is_meant_for(const WaitingHandler& handler, const tep_event& event) {
    return (handler.id < 0 || handler.id == event.id) && (!handler.system || *handler.system == event.system) &&
           (!handler.name || *handler.name == event.name);
}

tep_event* parsed_event_of(tep_handle* tep, const WaitingHandler& handler) {
    tep_event* event = tep->event(handler.id);
    if (handler.id < 0 && handler.name) {
        event = tep_find_event_by_name(tep, handler.system ? handler.system->c_str() : nullptr, handler.name->c_str());
    }
    return event != nullptr && is_meant_for(handler, *event) ? event : nullptr;
}

struct PrintFunction {
    struct Result {
        std::uint64_t number;
        std::string text;
    };

    [[nodiscard]] std::optional<Result> call(std::span<const Argument> arguments) const {
        if (arguments.size() != types.size()) return std::nullopt;
        std::vector<std::string> strings(types.size());
        std::vector<unsigned long long> values;
        for (std::size_t i = 0; i < types.size(); ++i) {
            const bool is_string = types[i] == TEP_FUNC_ARG_STRING;
            if (is_string) strings[i] = text_at(arguments[i].bytes.data(), arguments[i].bytes.size());
            values.push_back(is_string ? reinterpret_cast<std::uintptr_t>(strings[i].c_str()) : arguments[i].number);
        }
        trace_seq text;
        trace_seq_init(&text);
        const std::unique_ptr<trace_seq, void (*)(trace_seq*)> owner{&text, trace_seq_destroy};
        const std::uint64_t number = function(&text, values.data());
        return Result{number, std::string(text.buffer, text.buffer + text.len)};
    }

    [[nodiscard]] Kernel::Helper helper(tep_func_arg_type returned) const {
        if (returned == TEP_FUNC_ARG_INT || returned == TEP_FUNC_ARG_LONG) {
            return NumberHelper{[self = *this](std::span<const Argument> arguments) {
                const std::optional<Result> result = self.call(arguments);
                return result ? std::optional{result->number} : std::nullopt;
            }};
        }
        return TextHelper{[self = *this](std::span<const Argument> arguments) {
            std::optional<Result> result = self.call(arguments);
            return result ? std::optional{std::move(result->text)} : std::nullopt;
        }};
    }

    tep_func_handler function;
    std::vector<int> types;
};

}  // namespace

void traceevt::compat::attach_waiting_handler(tep_event& event) {
    std::vector<WaitingHandler>& waiting = event.tep->waiting_handlers;
    const auto latest = std::find_if(waiting.rbegin(), waiting.rend(),
                                     [&](const WaitingHandler& handler) { return is_meant_for(handler, event); });
    if (latest == waiting.rend()) return;
    event.handler = latest->function;
    event.context = latest->context;
    waiting.erase(std::next(latest).base());
}

int tep_register_event_handler(tep_handle* tep, int id, const char* sys_name, const char* event_name,
                               tep_event_handler_func func, void* context) {
    return or_else<int>(TEP_ERRNO__MEM_ALLOC_FAILED, [&] {
        WaitingHandler handler = waiting_handler(id, sys_name, event_name, func, context);
        tep_event* event = parsed_event_of(tep, handler);
        if (event == nullptr) {
            tep->waiting_handlers.push_back(std::move(handler));
            return TEP_REGISTER_SUCCESS;
        }
        event->handler = func;
        event->context = context;
        // A parsed event always has a way to print, which this overwrites.
        return TEP_REGISTER_SUCCESS_OVERWRITE;
    });
}

int tep_unregister_event_handler(tep_handle* tep, int id, const char* sys_name, const char* event_name,
                                 tep_event_handler_func func, void* context) {
    return or_else(-1, [&] {
        const WaitingHandler handler = waiting_handler(id, sys_name, event_name, func, context);
        tep_event* event = parsed_event_of(tep, handler);
        if (event == nullptr || event->handler != func || event->context != context) {
            return std::erase(tep->waiting_handlers, handler) == 0 ? -1 : 0;
        }
        event->handler = nullptr;
        event->context = nullptr;
        return 0;
    });
}

int tep_register_print_function(tep_handle* tep, tep_func_handler func, tep_func_arg_type ret_type, char* name, ...) {
    va_list args;
    va_start(args, name);
    const tep_errno result = or_else(TEP_ERRNO__MEM_ALLOC_FAILED, [&] {
        PrintFunction function{func, {}};
        for (int type = va_arg(args, int); type != TEP_FUNC_ARG_VOID; type = va_arg(args, int)) {
            if (type < 0 || type >= TEP_FUNC_ARG_MAX_TYPES) return TEP_ERRNO__INVALID_ARG_TYPE;
            function.types.push_back(type);
        }
        tep->print_functions[name] = func;
        tep->kernel.set_helper(name, function.helper(ret_type));
        return TEP_ERRNO__SUCCESS;
    });
    va_end(args);
    return result;
}

int tep_unregister_print_function(tep_handle* tep, tep_func_handler func, char* name) {
    const auto found = tep->print_functions.find(std::string_view{name});
    if (found == tep->print_functions.end() || found->second != func) return -1;
    tep->kernel.set_helper(found->first, std::nullopt);
    tep->print_functions.erase(found);
    return 0;
}
