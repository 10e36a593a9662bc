#include "analysis/formats.hpp"

#include <fmt/core.h>

#include "base/text_table.hpp"
#include "catalog/parts.hpp"
#include "print/stand_ins.hpp"

namespace traceevt {

std::vector<FormatEntry> list_formats(const Catalog& catalog, const Filter& filter, bool check) {
    std::vector<FormatEntry> entries;
    Environment environment{catalog, Dialect::Kernel};
    for (const EventType* type : recorded_types(catalog)) {
        if (filter.rule(type->id()).can_keep())
            entries.push_back(
                {type, check ? unknowns_of(environment, *type, Style::Kernel) : std::vector<std::string>{}});
    }
    std::ranges::stable_sort(
        entries, {}, [](const FormatEntry& entry) { return std::tie(entry.type->system(), entry.type->name()); });
    return entries;
}

std::string formats_text(const std::vector<FormatEntry>& entries) {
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

std::size_t count_with_gaps(const std::vector<FormatEntry>& entries) {
    return static_cast<std::size_t>(
        std::ranges::count_if(entries, [](const FormatEntry& entry) { return !entry.gaps.empty(); }));
}

std::string gaps_text(const std::vector<FormatEntry>& entries) {
    constexpr std::size_t kShown = 3;
    std::string text;
    for (const auto& [type, gaps] : entries) {
        if (gaps.empty()) continue;
        text += fmt::format("{}/{}: {}", type->system(), type->name(), gaps[0]);
        for (std::size_t i = 1; i < std::min(kShown, gaps.size()); ++i) text += "; " + gaps[i];
        text += gaps.size() > kShown ? "; and more\n" : "\n";
    }
    const std::size_t whole = entries.size() - count_with_gaps(entries);
    return text + fmt::format("{} of {} print formats evaluate fully ({})\n", whole, entries.size(),
                              percent(static_cast<double>(whole), static_cast<double>(entries.size())));
}

std::string unreadable_formats_text(const Catalog& catalog) {
    Environment environment{catalog, Dialect::Kernel};
    std::string text;
    for (const EventType* type : recorded_types(catalog)) {
        const PrintFormat format{environment, *type, type->print_format()};
        if (type->fault().empty() && format.is_usable()) continue;
        text += fmt::format("{}/{}: {}\n", type->system(), type->name(),
                            type->fault().empty() ? format.unknowns()[0] : type->fault());
    }
    return text;
}

}  // namespace traceevt
