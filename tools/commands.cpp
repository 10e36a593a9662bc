#include "command.hpp"

namespace traceevt::tool {

Option choice_option(std::string names, const std::string& choices, std::string help, std::string& target) {
    return {std::move(names), choices, std::move(help), [choices, &target](const std::string& text) {
                target = boost::to_lower_copy(trimmed(text));
                if (std::ranges::count(split(choices, '|'), target) == 0)
                    throw Error(fmt::format("'{}' is not one of {}", text, choices));
            }};
}

std::vector<Command> all_commands(Session& session) {
    return {report_command(session),   info_command(session),  formats_command(session),  subbuf_command(session),
            explain_command(session),  check_command(session), latency_command(session),  tasks_command(session),
            timeline_command(session), stats_command(session), counters_command(session), export_command(session),
            cut_command(session)};
}

}  // namespace traceevt::tool
