#include <CLI/CLI.hpp>

#include "session.hpp"

namespace traceevt::tool {
namespace {

void add_option(CLI::App& app, const Option& option) {
    const auto take = [&option](const std::string& value) {
        try {
            option.take(value);
        } catch (const Error& error) {
            throw Error(fmt::format("{}: {}", split(option.names, ',').back(), error.what()));
        }
    };
    CLI::Option* added = nullptr;
    if (option.value.empty()) {
        added = app.add_flag_callback(option.names, [take] { take(""); }, option.help);
    } else {
        const auto take_all = [take](const CLI::results_t& values) {
            std::ranges::for_each(values, take);
            return true;
        };
        added = app.add_option(option.names, CLI::callback_t{take_all}, option.help);
        added->type_name(option.value)->type_size(static_cast<int>(split(option.value, ' ').size()))->take_all();
    }
    // The order matters: -v turns round the filters that follow it.
    added->trigger_on_parse();
    if (option.help.empty()) added->group("");
}

std::string examples_text(std::string_view lines) {
    std::string text = "Examples:";
    for (const std::string& line : split(lines, '\n')) text += fmt::format("\n  {}", line);
    return text;
}

void require_command(const std::vector<Command>& commands, const std::string& name) {
    std::vector<std::string_view> names;
    for (const Command& command : commands) names.emplace_back(command.name);
    if (name.starts_with('-') || std::ranges::count(names, name) != 0) return;
    static constexpr std::string_view kDoesNotRecord = "record with trace-cmd or perf, and then run `traceevt report`";
    static const std::map<std::string_view, std::string_view> kOfOthers{
        {"hist", "`traceevt stats` counts events, and with --folded gives their stacks"},
        {"dump", "`traceevt info`, `formats` and `subbuf` show what a file is made of"},
        {"split", "`traceevt cut` with --from and --to writes a part of a trace"},
        {"convert", "`traceevt cut` with --file-version and --compression converts a trace"},
        {"list", "`traceevt formats` lists a trace's events"},
        {"profile", "`traceevt tasks` and `latency --of KIND` say where the time went"},
        {"script", "`traceevt report` prints a perf.data"},
        {"show", "`trace-cmd show | traceevt report -` reads the kernel's text"},
        {"record", kDoesNotRecord},
        {"start", kDoesNotRecord},
        {"stop", kDoesNotRecord},
        {"extract", kDoesNotRecord},
    };
    if (const auto other = kOfOthers.find(name); other != kOfOthers.end())
        throw Error(fmt::format("there is no command '{}'; {}", name, other->second));
    const bool is_file = name.find_first_of("./") != std::string::npos;
    throw Error(fmt::format("there is no command '{}'{}", name,
                            is_file ? "; try: traceevt report " + name : suggestion(name, names)));
}

/// Throws Error for the first of them, if it is a long flag that is near one of the command's.
void suggest_flag(const Command& command, const std::vector<std::string>& unknown) {
    const std::string flag = unknown.empty() ? "" : unknown[0].substr(0, unknown[0].find('='));
    std::vector<std::string> names;
    for (const Option& option : command.options) {
        for (const std::string& name : split(option.names, ',')) {
            if (name.starts_with("--") && !option.help.empty()) names.push_back(name.substr(2));
        }
    }
    // Python's keywords for a window.
    const std::string meant = flag == "--start" ? "--from" : flag == "--end" ? "--to" : flag;
    std::string near = flag.starts_with("--") ? suggestion(meant.substr(2), {names.begin(), names.end()}) : "";
    if (!near.empty())
        throw Error(fmt::format("{} has no option {}{}", command.name, flag, near.insert(near.find('\'') + 1, "--")));
}

}  // namespace

const Command* parse_command_line(const std::vector<Command>& commands, std::vector<std::string> arguments,
                                  Session& session) {
    if (arguments.empty()) throw Error("which command? Try: traceevt report trace.dat, or traceevt --help");
    if (arguments[0] == "help")
        arguments = arguments.size() > 1 ? std::vector<std::string>{arguments[1], "--help"}
                                         : std::vector<std::string>{"--help"};
    require_command(commands, arguments[0]);
    CLI::App app{fmt::format("traceevt: {}", kSummary), "traceevt"};
    app.require_subcommand(1);
    app.set_version_flag("--version", fmt::format("traceevt {}", version()));
    const Command* chosen = nullptr;
    std::string examples;
    for (const Command& command : commands) {
        CLI::App& own = *app.add_subcommand(command.name, command.summary);
        examples += command.examples.substr(0, command.examples.find('\n')) + '\n';
        if (command.name != arguments[0]) continue;
        chosen = &command;
        own.footer(examples_text(command.examples));
        own.add_option_function<std::vector<std::string>>(
               "FILE",
               [&](const auto& paths) {
                   std::ranges::for_each(paths, [&](const std::string& path) { session.add_file(path); });
               },
               fmt::format(
                   "{} trace.dat (the default), perf.data, text, tracefs copy or bare pages; - is standard input",
                   command.name == "report" ? "One or more: a" : "One"))
            ->type_name("");
        for (const Option& option : command.options) add_option(own, option);
    }
    app.footer(examples_text(examples) +
               "\n\nExit status: 0 fine; 1 damage or findings; 2 bad usage, unusable input or a failed write.");
    const std::string last_word = arguments.back();
    std::ranges::reverse(arguments);
    try {
        app.parse(arguments);
    } catch (const CLI::CallForHelp&) {
        session.print(app.help());
        return nullptr;
    } catch (const CLI::CallForVersion& call) {
        session.print(call.what() + std::string{"\n"});
        return nullptr;
    } catch (const CLI::ParseError& error) {
        if (chosen != nullptr) suggest_flag(*chosen, app.remaining(true));
        // CLI11 has no name for an option that is not listed. One that lacks its value is the last word.
        const std::string_view name =
            std::string_view{error.what()}.starts_with(':') ? std::string_view{last_word} : "";
        throw Error(fmt::format("{}{}; see traceevt {}--help", name, error.what(),
                                chosen == nullptr ? "" : chosen->name + ' '));
    }
    return chosen;
}

}  // namespace traceevt::tool
