#include <fmt/core.h>

#include <traceevt/formats.hpp>

#include "base/text_table.hpp"
#include "catalog/parts.hpp"
#include "print/stand_ins.hpp"
#include "stream/job.hpp"

namespace traceevt {
namespace {

std::string fields_text(const std::vector<Formats::Entry>& entries) {
    std::string text;
    for (const auto& [type, gaps] : entries) {
        text += fmt::format("{}/{} (id {})\n", type->system(), type->name(), type->id());
        for (const Field& field : type->own_fields()) {
            text += fmt::format("    {:<24} {:<24} offset {}, size {}{}\n", field.name, field.type, field.offset,
                                field.size, field.is_signed && field.kind != Field::Kind::String ? ", signed" : "");
        }
    }
    return text;
}

std::string gaps_text(const std::vector<Formats::Entry>& entries, std::size_t whole) {
    constexpr std::size_t kShown = 3;
    std::string text;
    for (const auto& [type, gaps] : entries) {
        if (gaps.empty()) continue;
        text += fmt::format("{}/{}: {}", type->system(), type->name(), gaps[0]);
        for (std::size_t i = 1; i < std::min(kShown, gaps.size()); ++i) text += "; " + gaps[i];
        text += gaps.size() > kShown ? "; and more\n" : "\n";
    }
    return text + fmt::format("{} of {} print formats evaluate fully ({})\n", whole, entries.size(),
                              percent(static_cast<double>(whole), static_cast<double>(entries.size())));
}

}  // namespace

Formats formats(const Trace& trace, const Selection& selection, const FormatOptions& options) {
    Job job{trace, selection, {.as_stored = true}};
    Formats result;
    if (options.check) result.evaluate_fully = 0;
    Environment environment{trace.catalog(), Dialect::Kernel};
    for (const EventType* type : recorded_types(trace.catalog())) {
        if (!job.plan().filters[0].rule(type->id()).can_keep()) continue;
        Formats::Entry& entry = result.entries.emplace_back(Formats::Entry{type});
        if (!result.evaluate_fully) continue;
        entry.gaps = unknowns_of(environment, *type, Style::Kernel);
        if (entry.gaps.empty()) ++*result.evaluate_fully;
    }
    std::ranges::stable_sort(result.entries, {}, [](const Formats::Entry& entry) {
        return std::tie(entry.type->system(), entry.type->name());
    });
    for (const Formats::Entry& entry : result.entries) job.capture().check_format(*entry.type);
    job.finish();
    return result;
}

std::string to_text(const Formats& formats) {
    return formats.evaluate_fully ? gaps_text(formats.entries, *formats.evaluate_fully) : fields_text(formats.entries);
}

std::string unreadable_formats(const Trace& trace) {
    std::string text;
    for (const Capture* capture : captures_of(trace)) {
        Environment environment{capture->catalog, Dialect::Kernel};
        for (const EventType* type : recorded_types(capture->catalog)) {
            const PrintFormat format{environment, *type, type->print_format()};
            if (type->fault().empty() && format.is_usable()) continue;
            text += fmt::format("{}/{}: {}\n", type->system(), type->name(),
                                type->fault().empty() ? format.unknowns()[0] : type->fault());
        }
    }
    return text;
}

}  // namespace traceevt
