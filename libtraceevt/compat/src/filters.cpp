// tep_filter_*.
#include <algorithm>
#include <traceevt/record_filter.hpp>

#include "handle.hpp"

using namespace traceevt;
using namespace traceevt::compat;

namespace {

struct EventRule {
    std::string text;
    /// Nothing if every record passes.
    std::optional<RecordFilter> test;
    /// Of the Catalog that it was compiled for.
    unsigned generation = 0;
};

using EventRules = std::map<int, EventRule>;

struct RuleSet : tep_event_filter {
    /// Brings the C struct up to date. Fewer rules than before need no memory.
    void count_rules() {
        listed.clear();
        for (const auto& [id, rule] : rules) listed.push_back({id, tep_find_event(tep, id), nullptr});
        filters = static_cast<int>(listed.size());
        event_filters = listed.empty() ? nullptr : listed.data();
    }

    EventRules rules;
    std::vector<tep_filter_type> listed;
};

RuleSet& rule_set(tep_event_filter* filter) {
    return *static_cast<RuleSet*>(filter);
}

std::string_view without_blanks(std::string_view text) {
    constexpr std::string_view kBlanks = " \t\n\v\f\r";
    text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
    return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

/// Removes the text up to and including the separator, and returns what stood before it, without blanks.
std::string_view take_part(std::string_view& text, char separator) {
    const std::string_view part = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(part.size() + 1, text.size()));
    return without_blanks(part);
}

EventRule compile_rule(Kernel& kernel, const EventType& type, std::string_view text) {
    EventRule rule{.text = std::string{text}, .generation = kernel.generation()};
    if (!text.empty()) rule.test.emplace(kernel.catalog(), type, rule.text);
    return rule;
}

tep_errno refuse_rule(tep_event_filter& filter, tep_errno error, const char* cause) {
    std::snprintf(filter.error_buffer, sizeof filter.error_buffer, "%s", cause);
    return error;
}

}  // namespace

tep_event_filter* tep_filter_alloc(tep_handle* tep) {
    auto* filter = new (std::nothrow) RuleSet{};
    if (filter == nullptr) return nullptr;
    filter->tep = tep;
    tep_ref(tep);
    return filter;
}

void tep_filter_free(tep_event_filter* filter) {
    if (filter == nullptr) return;
    tep_handle* tep = filter->tep;
    delete &rule_set(filter);
    tep_unref(tep);
}

void tep_filter_reset(tep_event_filter* filter) {
    rule_set(filter).rules.clear();
    rule_set(filter).count_rules();
}

tep_errno tep_filter_add_filter_str(tep_event_filter* filter, const char* filter_str) {
    filter->error_buffer[0] = '\0';
    Kernel& kernel = filter->tep->kernel;
    // Set while it is looked up, which tells its faults from the condition's.
    std::string_view pattern;
    try {
        std::string_view condition = filter_str;
        std::vector<const EventType*> types;
        for (std::string_view names = take_part(condition, ':'); !names.empty();) {
            pattern = take_part(names, ',');
            if (pattern.empty()) continue;
            const std::vector<const EventType*> named = kernel.catalog().event_types(pattern);
            types.insert(types.end(), named.begin(), named.end());
        }
        if (types.empty()) return refuse_rule(*filter, TEP_ERRNO__FILTER_NOT_FOUND, "the rule names no event");
        pattern = {};
        EventRules rules;
        for (const EventType* type : types)
            rules.emplace(type->id(), compile_rule(kernel, *type, without_blanks(condition)));
        for (const auto& [id, rule] : rules) {
            if (filter->tep->prints_filters)
                std::printf(" '%s: %s'\n", filter->tep->event(id)->name,
                            rule.text.empty() ? "TRUE" : rule.text.c_str());
        }
        rules.merge(rule_set(filter).rules);
        rule_set(filter).rules = std::move(rules);
        rule_set(filter).count_rules();
        return TEP_ERRNO__SUCCESS;
    } catch (const std::runtime_error& fault) {
        if (pattern.empty()) return refuse_rule(*filter, TEP_ERRNO__SYNTAX_ERROR, fault.what());
        const bool well_formed = or_else(false, [&] { return Catalog::is_pattern(pattern); });
        return refuse_rule(*filter, well_formed ? TEP_ERRNO__EVENT_NOT_FOUND : TEP_ERRNO__INVALID_EVENT_NAME,
                           fault.what());
    } catch (const std::exception&) {
        return TEP_ERRNO__MEM_ALLOC_FAILED;
    }
}

int tep_filter_remove_event(tep_event_filter* filter, int event_id) {
    const std::size_t removed = rule_set(filter).rules.erase(event_id);
    rule_set(filter).count_rules();
    return static_cast<int>(removed);
}

int tep_event_filtered(tep_event_filter* filter, int event_id) {
    return rule_set(filter).rules.contains(event_id) ? 1 : 0;
}

tep_errno tep_filter_match(tep_event_filter* filter, tep_record* record) {
    EventRules& rules = rule_set(filter).rules;
    if (rules.empty()) return TEP_ERRNO__NO_FILTER;
    tep_handle* tep = filter->tep;
    const auto found = rules.find(tep_data_type(tep, record));
    if (found == rules.end()) return TEP_ERRNO__FILTER_NOT_FOUND;
    EventRule& rule = found->second;
    if (!rule.test) return TEP_ERRNO__FILTER_MATCH;
    return or_else(TEP_ERRNO__MEM_ALLOC_FAILED, [&] {
        // The test may ask the Catalog for symbols, so that must be up to date.
        const Catalog& catalog = tep->kernel.catalog();
        if (rule.generation != tep->kernel.generation()) {
            rule = compile_rule(tep->kernel, *catalog.find(static_cast<std::uint16_t>(found->first)), rule.text);
        }
        RecordFilter::Origin origin{.cpu = static_cast<std::uint32_t>(record->cpu)};
        if (rule.test->reads_task_name()) origin.task_name = tep_data_comm_from_pid(tep, tep_data_pid(tep, record));
        return rule.test->matches(bytes_at(record->data, record->size), origin) ? TEP_ERRNO__FILTER_MATCH
                                                                                : TEP_ERRNO__FILTER_MISS;
    });
}

int tep_filter_strerror(tep_event_filter* filter, tep_errno err, char* buf, size_t buflen) {
    if (err >= 0) return -1;
    if (filter->error_buffer[0] == '\0') return tep_strerror(filter->tep, err, buf, buflen);
    return static_cast<std::size_t>(std::snprintf(buf, buflen, "%s", filter->error_buffer)) < buflen ? 0 : -1;
}

char* tep_filter_make_string(tep_event_filter* filter, int event_id) {
    const EventRules& rules = rule_set(filter).rules;
    const auto found = rules.find(event_id);
    if (found == rules.end()) return nullptr;
    return strdup(found->second.text.empty() ? "TRUE" : found->second.text.c_str());
}

int tep_filter_copy(tep_event_filter* dest, tep_event_filter* source) {
    EventRules rules;
    bool complete = true;
    for (const EventRules::value_type& entry : rule_set(source).rules) {
        // Another handle may know the event by another id.
        const tep_event* theirs = source->tep->event(entry.first);
        tep_event* ours = tep_find_event_by_name(dest->tep, theirs->system, theirs->name);
        const bool copied =
            ours != nullptr && or_else(false, [&] {
                rules.emplace(ours->id, compile_rule(dest->tep->kernel, *parsed(ours).type, entry.second.text));
                return true;
            });
        complete = complete && copied;
    }
    rule_set(dest).rules = std::move(rules);
    return or_else(-1, [&] {
        rule_set(dest).count_rules();
        return complete ? 0 : -1;
    });
}

void tep_set_test_filters(tep_handle* tep, int test_filters) {
    if (tep != nullptr) tep->prints_filters = test_filters != 0;
}

int tep_filter_compare(tep_event_filter* filter1, tep_event_filter* filter2) {
    const auto same = [](const auto& a, const auto& b) { return a.first == b.first && a.second.text == b.second.text; };
    return std::ranges::equal(rule_set(filter1).rules, rule_set(filter2).rules, same) ? 1 : 0;
}
