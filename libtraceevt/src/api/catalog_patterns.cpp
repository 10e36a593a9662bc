// The members of Catalog that need the filters' patterns, which lie in a layer above it.
#include <traceevt/catalog.hpp>

#include "filter/event_names.hpp"

namespace traceevt {

std::vector<const EventType*> Catalog::find_all(std::string_view pattern) const {
    try {
        return types_named(*this, pattern);
    } catch (const Error&) {
        return {};
    }
}

std::vector<const EventType*> Catalog::event_types(std::string_view pattern) const {
    std::vector<const EventType*> types = types_named(*this, pattern);
    if (types.empty()) throw_no_such_event(*this, pattern);
    return types;
}

bool Catalog::is_pattern(std::string_view text) {
    try {
        types_named(Catalog{}, text);
        return true;
    } catch (const Error&) {
        return false;
    }
}

}  // namespace traceevt
