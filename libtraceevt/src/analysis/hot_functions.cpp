#include "analysis/hot_functions.hpp"

#include "names/code_files.hpp"

namespace traceevt {

HotFunctions::Function& HotFunctions::function_of(std::uint64_t key, std::uint16_t type, std::uint32_t boot) {
    if (Function** recent = recent_.find(key, type + 1U)) return **recent;
    const Environment& environment = environments_->of(boot);
    const Catalog& catalog = environment.catalog();
    const std::optional<Symbol> symbol = environment.symbol(key);
    const std::optional<CodePlace> place = catalog.code_place(key);
    // All that has no name is one row for each file.
    const std::uint64_t unnamed = place                       ? key | code_key::kOffsetMask
                                  : code_key::is_nowhere(key) ? code_key::kNowhere
                                                              : 0;
    const auto [found, is_new] = functions_.try_emplace({type, symbol ? symbol->address : unnamed});
    if (is_new) {
        const EventType* event = catalog.find(type);
        Stats::Sampled& row = found->second.row;
        row.event = event == nullptr ? "?" : event->name();
        row.name = symbol ? symbol->name : "";
        row.file = place                               ? place->file
                   : symbol && !symbol->module.empty() ? '[' + std::string{symbol->module} + ']'
                                                       : "";
    }
    return *recent_.add(&found->second, key, type + 1U);
}

void HotFunctions::see(const SamplePart& sample, std::uint16_t type, std::uint32_t boot) {
    if (sample.ip_key == 0 && sample.chain_size == 0) return;
    const auto count_in = [&, number = ++samples_](Function& function) {
        if (std::exchange(function.last_sample, number) != number) function.row.with_children.add({1, sample.period});
    };
    Function& innermost = function_of(sample.ip_key != 0 ? sample.ip_key : sample.frame_keys()[0], type, boot);
    innermost.row.own.add({1, sample.period});
    count_in(innermost);
    for (const std::uint64_t key : sample.frame_keys()) count_in(function_of(key, type, boot));
}

std::vector<Stats::Sampled> HotFunctions::rows() const {
    std::vector<Stats::Sampled> rows;
    for (const auto& [key, function] : functions_) rows.push_back(function.row);
    const auto order = [](const Stats::Sampled& row) {
        return std::tuple{std::string_view{row.event}, ~row.own.weight, ~row.with_children.weight,
                          std::string_view{row.name}};
    };
    std::ranges::stable_sort(rows, {}, order);
    return rows;
}

}  // namespace traceevt
