#include <fmt/core.h>

#include <traceevt/report.hpp>

#include "base/strings.hpp"

namespace traceevt {

void ReportOptions::set_plugin_option(std::string_view text) {
    const std::string lower = lower_case(text);
    std::string_view value = lower;
    std::string_view name = take_until(value, '=');
    // The plugin's name may come first. No two plugins share an option.
    for (const std::string_view plugin : {"ftrace:", "function:", "fgraph:"}) take_prefix(name, plugin);
    const bool on = value.empty() || value == "1" || value == "true";
    if (!on && value != "0" && value != "false")
        throw Error(fmt::format("in '{}' the value is not 1, 0, true or false", text));

    using Results = GraphOptions::Results;
    const std::map<std::string_view, bool*> switches{{"parent", &plugins.parent},
                                                     {"offset", &plugins.offset},
                                                     {"indent", &indent_functions},
                                                     {"tailprint", &graph.tails},
                                                     {"depth", &graph.depth}};
    const std::map<std::string_view, Results> results{{"retval", Results::Shown},
                                                      {"retval-skip", Results::Skipped},
                                                      {"retval-dec", Results::Decimal},
                                                      {"retval-hex", Results::Hex}};
    if (switches.contains(name)) {
        *switches.at(name) = on;
    } else if (results.contains(name)) {
        graph.results = on ? results.at(name) : Results::Usual;
    } else {
        std::vector<std::string_view> names;
        for (const auto& entry : switches) names.push_back(entry.first);
        for (const auto& entry : results) names.push_back(entry.first);
        throw Error(fmt::format("no stock plugin has the option '{}'{}", text, suggestion(name, names)));
    }
}

}  // namespace traceevt
