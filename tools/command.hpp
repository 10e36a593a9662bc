// A subcommand as data: the parser, the manual page and shell completion are all made from this.
#pragma once

#include <array>
#include <functional>
#include <string>

#include "text_input.hpp"

namespace traceevt::tool {

class Session;

inline constexpr std::size_t kMostRows = 1'000'000'000;

struct Option {
    /// Such as `-o,--output`.
    std::string names;
    /// One word for each value that it takes. Empty for a flag.
    std::string value;
    /// With none, the option is not listed.
    std::string help;
    /// Called for each value, in the order of the command line. Throws Error for a bad one.
    std::function<void(const std::string&)> take;
};

struct Command {
    std::string name;
    std::string summary;
    /// Lines of a shell.
    std::string examples;
    std::vector<Option> options;
    std::function<void()> run;

    void add(std::vector<Option> more) { options.insert(options.end(), more.begin(), more.end()); }
};

inline Option flag(std::string names, std::string help, bool& target) {
    return {std::move(names), "", std::move(help), [&target](const std::string& /*value*/) { target = true; }};
}

template <class Text>
Option text_option(std::string names, std::string value, std::string help, Text& target) {
    return {std::move(names), std::move(value), std::move(help), [&target](const std::string& text) { target = text; }};
}

template <class Text>
Option list_option(std::string names, std::string value, std::string help, std::vector<Text>& target) {
    return {std::move(names), std::move(value), std::move(help),
            [&target](const std::string& text) { target.emplace_back(text); }};
}

template <class Integer>
Option number_option(std::string names, std::string help, Integer& target, Integer least, Integer most) {
    return {std::move(names), "N", std::move(help),
            [=, &target](const std::string& text) { target = number_in(text, least, most); }};
}

/// `choices` are set apart by bars. Letter case does not matter.
Option choice_option(std::string names, const std::string& choices, std::string help, std::string& target);

/// Each command keeps its own options' values, and refers to the Session.
std::vector<Command> all_commands(Session& session);
Command report_command(Session& session);
Command export_command(Session& session);
Command info_command(Session& session);
Command formats_command(Session& session);
Command check_command(Session& session);
Command latency_command(Session& session);
Command tasks_command(Session& session);
Command timeline_command(Session& session);
Command stats_command(Session& session);
Command counters_command(Session& session);
Command subbuf_command(Session& session);
Command explain_command(Session& session);
Command cut_command(Session& session);

/// Takes the options' values. Null if there is nothing to run, because help was asked for. Throws Error.
const Command* parse_command_line(const std::vector<Command>& commands, std::vector<std::string> arguments,
                                  Session& session);

inline constexpr std::string_view kSummary = "read ftrace and perf recordings";
inline constexpr std::array kSpanKinds{"wakeup",    "state",    "syscall", "irq",      "softirq", "block",
                                       "workqueue", "function", "marker",  "timerlat", "osnoise"};
std::string manual_page(const std::vector<Command>& commands);
std::string bash_completion(const std::vector<Command>& commands);

}  // namespace traceevt::tool
