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

int run_and_explain(const std::vector<std::string>& arguments) {
    // A limit on the size of files must give a failed write, which is reported and cleaned up after.
    std::ignore = std::signal(SIGXFSZ, SIG_IGN);
    Session session;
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

int main(int count, char** arguments) {
    return traceevt::tool::run_and_explain({arguments + 1, arguments + count});
}
