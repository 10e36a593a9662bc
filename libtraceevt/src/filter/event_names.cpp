#include "filter/event_names.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/strings.hpp"
#include "filter/pattern.hpp"

namespace traceevt {
namespace {

/// A pattern can be a glob, a regular expression or both, and then either may match.
Matcher name_matcher(std::string_view text, Anchoring anchoring = Anchoring::Whole) {
    const std::string pattern{trimmed(text)};
    const std::string lower = lower_case(pattern);
    const auto is_plain = [](char c) { return is_word_char(c) || c == '/' || c == ':'; };
    if (anchoring == Anchoring::Whole && std::ranges::all_of(lower, is_plain)) {
        return [lower](std::string_view name) { return name.size() == lower.size() && lower_case(name) == lower; };
    }
    const Matcher glob = glob_matcher(lower);
    Matcher regex;
    try {
        regex = regex_matcher(pattern, anchoring);
    } catch (const Error&) {
        // Groups and repeats start with a backslash, which no glob for a name has.
        if (pattern.contains('\\')) throw;
    }
    return [glob, regex](std::string_view name) { return glob(lower_case(name)) || (regex && regex(name)); };
}

}  // namespace

std::vector<const EventType*> types_named(const Catalog& catalog, std::string_view name) {
    // perf's names have marks of their own, as in `cycles:pp` and `cpu/cycles/`, so the whole may be a name too.
    const Matcher whole = name_matcher(name);
    const std::size_t mark = name.find_first_of("/:");
    const bool qualified = mark != std::string_view::npos;
    const Matcher system = qualified ? name_matcher(name.substr(0, mark)) : whole;
    const Matcher event = qualified ? name_matcher(name.substr(mark + 1)) : nullptr;
    std::vector<const EventType*> types;
    std::ranges::copy_if(catalog.event_types(), std::back_inserter(types), [&](const EventType* type) {
        return whole(type->name()) || (system(type->system()) && (!qualified || event(type->name())));
    });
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
    return [matches = name_matcher(expression, Anchoring::Anywhere)](const EventType& type) {
        return matches(type.name()) || matches(type.system()) || matches(type.system() + ':' + type.name());
    };
}

std::string no_such_event(const Catalog& catalog, std::string_view name) {
    const std::size_t mark = name.find_first_of("/:");
    std::vector<std::string> names;
    for (const EventType* type : catalog.event_types()) {
        names.push_back(mark == std::string_view::npos ? type->name() : type->system() + name[mark] + type->name());
        if (mark == std::string_view::npos) names.push_back(type->system());
    }
    return fmt::format("there is no event '{}'{}", name, suggestion(name, {names.begin(), names.end()}));
}

void throw_no_such_event(const Catalog& catalog, std::string_view name) {
    throw Error(no_such_event(catalog, name));
}

}  // namespace traceevt
