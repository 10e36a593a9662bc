// tep_filter_*.
#include "base/strings.hpp"
#include "filter/condition.hpp"
#include "filter/event_names.hpp"
#include "filter/filter.hpp"
#include "handle.hpp"

using namespace traceevt;
using namespace traceevt::compat;

namespace {

struct EventRule {
    std::string text;
    std::shared_ptr<Builder> builder;
    /// Null if every record passes.
    const Node* test = nullptr;
    /// Of the Catalog that it was compiled for.
    unsigned generation = 0;
    bool needs_task = false;
};

using EventRules = std::map<int, EventRule>;

struct FilterFace : tep_event_filter {
    void count_rules() { filters = static_cast<int>(rules.size()); }

    EventRules rules;
};

FilterFace& filter_face(tep_event_filter* filter) {
    return *static_cast<FilterFace*>(filter);
}

/// A comparison with a field that the event lacks is false, and no error: programs name fields of other kernels.
EventRule compile_rule(Kernel& kernel, const EventType& type, std::string_view text) {
    EventRule rule{
        .text = std::string{text}, .generation = kernel.generation(), .needs_task = contains(lower_case(text), "comm")};
    if (text.empty()) return rule;
    rule.builder = std::make_shared<Builder>(kernel.abi());
    rule.test = Condition{rule.text}.compile(kernel.catalog(), type, *rule.builder);
    return rule;
}

tep_errno refuse_rule(tep_event_filter& filter, tep_errno error, const char* cause) {
    std::snprintf(filter.error_buffer, sizeof filter.error_buffer, "%s", cause);
    return error;
}

}  // namespace

tep_event_filter* tep_filter_alloc(tep_handle* tep) {
    auto* filter = new (std::nothrow) FilterFace{};
    if (filter == nullptr) return nullptr;
    filter->tep = tep;
    tep_ref(tep);
    return filter;
}

void tep_filter_free(tep_event_filter* filter) {
    if (filter == nullptr) return;
    tep_handle* tep = filter->tep;
    delete &filter_face(filter);
    tep_unref(tep);
}

void tep_filter_reset(tep_event_filter* filter) {
    filter_face(filter).rules.clear();
    filter_face(filter).count_rules();
}

tep_errno tep_filter_add_filter_str(tep_event_filter* filter, const char* filter_str) {
    filter->error_buffer[0] = '\0';
    Kernel& kernel = filter->tep->kernel;
    tep_errno error = TEP_ERRNO__INVALID_EVENT_NAME;
    try {
        std::string_view condition = filter_str;
        std::vector<const EventType*> types;
        for (const std::string_view name : split(take_until(condition, ':'), ',')) {
            const std::vector<const EventType*> named = types_named(kernel.catalog(), name);
            if (named.empty()) {
                error = TEP_ERRNO__EVENT_NOT_FOUND;
                throw_no_such_event(kernel.catalog(), name);
            }
            types.insert(types.end(), named.begin(), named.end());
        }
        if (types.empty()) return refuse_rule(*filter, TEP_ERRNO__FILTER_NOT_FOUND, "the rule names no event");
        error = TEP_ERRNO__SYNTAX_ERROR;
        EventRules rules;
        for (const EventType* type : types) rules.emplace(type->id(), compile_rule(kernel, *type, trimmed(condition)));
        rules.merge(filter_face(filter).rules);
        filter_face(filter).rules = std::move(rules);
        filter_face(filter).count_rules();
        return TEP_ERRNO__SUCCESS;
    } catch (const std::runtime_error& fault) {
        return refuse_rule(*filter, error, fault.what());
    } catch (const std::exception&) {
        return TEP_ERRNO__MEM_ALLOC_FAILED;
    }
}

int tep_filter_remove_event(tep_event_filter* filter, int event_id) {
    const std::size_t removed = filter_face(filter).rules.erase(event_id);
    filter_face(filter).count_rules();
    return static_cast<int>(removed);
}

int tep_event_filtered(tep_event_filter* filter, int event_id) {
    return filter_face(filter).rules.contains(event_id) ? 1 : 0;
}

tep_errno tep_filter_match(tep_event_filter* filter, tep_record* record) {
    EventRules& rules = filter_face(filter).rules;
    if (rules.empty()) return TEP_ERRNO__NO_FILTER;
    tep_handle* tep = filter->tep;
    const auto found = rules.find(tep_data_type(tep, record));
    if (found == rules.end()) return TEP_ERRNO__FILTER_NOT_FOUND;
    EventRule& rule = found->second;
    if (rule.test == nullptr) return TEP_ERRNO__FILTER_MATCH;
    return or_else(TEP_ERRNO__MEM_ALLOC_FAILED, [&] {
        // The test may ask the Catalog for symbols, so that must be up to date.
        const Catalog& catalog = tep->kernel.catalog();
        if (rule.generation != tep->kernel.generation()) {
            rule = compile_rule(tep->kernel, *catalog.find(static_cast<std::uint16_t>(found->first)), rule.text);
        }
        Context context;
        context.payload = bytes_at(record->data, record->size);
        context.order = tep->kernel.abi().order;
        context.cpu = static_cast<std::uint32_t>(record->cpu);
        if (rule.needs_task) context.task = tep_data_comm_from_pid(tep, tep_data_pid(tep, record));
        return Filter::passes(*rule.test, context) ? TEP_ERRNO__FILTER_MATCH : TEP_ERRNO__FILTER_MISS;
    });
}

int tep_filter_strerror(tep_event_filter* filter, tep_errno err, char* buf, size_t buflen) {
    if (err >= 0) return -1;
    if (filter->error_buffer[0] == '\0') return tep_strerror(filter->tep, err, buf, buflen);
    return static_cast<std::size_t>(std::snprintf(buf, buflen, "%s", filter->error_buffer)) < buflen ? 0 : -1;
}

char* tep_filter_make_string(tep_event_filter* filter, int event_id) {
    const EventRules& rules = filter_face(filter).rules;
    const auto found = rules.find(event_id);
    if (found == rules.end()) return nullptr;
    return strdup(found->second.text.empty() ? "TRUE" : found->second.text.c_str());
}

int tep_filter_copy(tep_event_filter* dest, tep_event_filter* source) {
    EventRules rules;
    bool complete = true;
    for (const EventRules::value_type& entry : filter_face(source).rules) {
        // Another handle may know the event by another id.
        const tep_event* theirs = source->tep->event(entry.first);
        tep_event* ours = tep_find_event_by_name(dest->tep, theirs->system, theirs->name);
        const bool copied =
            ours != nullptr && or_else(false, [&] {
                rules.emplace(ours->id, compile_rule(dest->tep->kernel, *face(ours).type, entry.second.text));
                return true;
            });
        complete = complete && copied;
    }
    filter_face(dest).rules = std::move(rules);
    filter_face(dest).count_rules();
    return complete ? 0 : -1;
}

int tep_filter_compare(tep_event_filter* filter1, tep_event_filter* filter2) {
    const auto same = [](const auto& a, const auto& b) { return a.first == b.first && a.second.text == b.second.text; };
    return std::ranges::equal(filter_face(filter1).rules, filter_face(filter2).rules, same) ? 1 : 0;
}
