#include "filter/event_names.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/strings.hpp"
#include "filter/pattern.hpp"

namespace traceevt {
namespace {

Matcher name_matcher(std::string_view pattern, bool as_glob) {
    const std::string lower = lower_case(trimmed(pattern));
    if (std::ranges::all_of(lower, is_word_char)) {
        return [lower](std::string_view name) { return name.size() == lower.size() && lower_case(name) == lower; };
    }
    if (!as_glob) return regex_matcher('^' + std::string{trimmed(pattern)} + '$');
    return [glob = glob_matcher(lower)](std::string_view name) { return glob(lower_case(name)); };
}

}  // namespace

std::vector<const EventType*> types_named(const Catalog& catalog, std::string_view name) {
    const std::size_t mark = name.find_first_of("/:");
    const bool qualified = mark != std::string_view::npos;
    std::vector<const EventType*> types;
    for (const bool as_glob : {false, true}) {
        const Matcher first = name_matcher(name.substr(0, mark), as_glob);
        const Matcher second = qualified ? name_matcher(name.substr(mark + 1), as_glob) : first;
        std::ranges::copy_if(catalog.event_types(), std::back_inserter(types), [&](const EventType* type) {
            return qualified ? first(type->system()) && second(type->name())
                             : first(type->name()) || first(type->system());
        });
        if (!types.empty()) break;
    }
    return types;
}

const EventType& one_type_named(const Catalog& catalog, std::string_view name) {
    std::vector<const EventType*> types = types_named(catalog, name);
    if (types.empty()) throw_no_such_event(catalog, name);
    // An event may have the name of its system, and the same format may be listed twice.
    if (catalog.find({}, name) != nullptr)
        std::erase_if(types, [&](const EventType* type) { return type->name() != name; });
    const auto other = std::ranges::find_if(types, [&](const EventType* type) { return type->id() != types[0]->id(); });
    if (other == types.end()) return *types[0];
    throw Error(fmt::format("'{}' names more than one event, such as {}/{} and {}/{}", name, types[0]->system(),
                            types[0]->name(), (*other)->system(), (*other)->name()));
}

std::function<bool(const EventType&)> type_searcher(const std::string& expression) {
    return [matches = regex_matcher(expression)](const EventType& type) {
        return matches(type.name()) || matches(type.system()) || matches(type.system() + ':' + type.name());
    };
}

void throw_no_such_event(const Catalog& catalog, std::string_view name) {
    const std::size_t mark = name.find_first_of("/:");
    std::vector<std::string> names;
    for (const EventType* type : catalog.event_types()) {
        names.push_back(mark == std::string_view::npos ? type->name() : type->system() + name[mark] + type->name());
        if (mark == std::string_view::npos) names.push_back(type->system());
    }
    throw Error(fmt::format("there is no event '{}'{}", name, suggestion(name, {names.begin(), names.end()})));
}

}  // namespace traceevt
