#include <csignal>

#include "session.hpp"

namespace traceevt::tool {
namespace {

int run(Session& session, const std::vector<std::string>& arguments) {
    const std::vector<Command> commands = all_commands(session);
    const std::string first = arguments.empty() ? "" : arguments[0];
    if (first == "--manual-page" || first == "--bash-completion") {
        session.print(first == "--manual-page" ? manual_page(commands) : bash_completion(commands));
    } else if (const Command* command = parse_command_line(commands, arguments, session)) {
        command->run();
    }
    return session.finish();
}

int run_and_explain(Session& session, const std::vector<std::string>& arguments) {
    try {
        return run(session, arguments);
    } catch (const Error& error) {
        session.console.clear_progress();
        if (error.kind() == Error::Kind::OutputClosed) return 0;
        session.console.say(error.what());
    } catch (const std::bad_alloc&) {
        session.console.say("out of memory");
    } catch (const std::exception& error) {
        session.console.say(error.what());
    }
    return 2;
}

}  // namespace
}  // namespace traceevt::tool

int main(int count, char** arguments) try {
    // A limit on the size of files must give a failed write, which is reported and cleaned up after.
    std::ignore = std::signal(SIGXFSZ, SIG_IGN);
    traceevt::tool::Session session;
    const int status = traceevt::tool::run_and_explain(session, {arguments + 1, arguments + count});
    session.console.finish();
    return status;
} catch (const std::exception&) {
    // The terminal has gone, so there is nobody to tell.
    return 2;
}
