#include "spans/finder.hpp"

#include "base/strings.hpp"

namespace traceevt {

SpanFinder::Types SpanFinder::types_named(std::string_view system, std::string_view names) const {
    Types types;
    for (const std::string_view name : split(names, ' ')) {
        if (const EventType* type = setup_.catalog().find(system, name)) types.push_back(type);
    }
    return types;
}

void SpanFinder::take_one_instance() {
    Types all = ends;
    all.insert(all.end(), starts.begin(), starts.end());
    all.insert(all.end(), others.begin(), others.end());
    sources.emplace(*setup_.selection, 0, all);
}

}  // namespace traceevt
