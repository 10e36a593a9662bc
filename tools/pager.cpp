#include "pager.hpp"

#include <algorithm>
#include <csignal>
#include <utility>

namespace traceevt::tool {

void Pager::write(std::string_view text) {
    if (pipe_) return (*pipe_)(text);
    held_ += text;
    rows_left_ -= std::min(rows_left_, static_cast<std::size_t>(std::ranges::count(text, '\n')));
    if (rows_left_ != 0) return;
    // So that less shows colours, and leaves its text on the screen.
    setenv("LESS", "FRX", 0);
    // NOLINTNEXTLINE(bugprone-command-processor): the user's own command
    process_.reset(popen(command_.c_str(), "we"));
    pipe_ = process_ ? Sink::to_descriptor(fileno(process_.get()), "the pager") : terminal_;
    // The pager has the terminal now. When it ends, the next write ends this program.
    if (process_) std::ignore = std::signal(SIGINT, SIG_IGN);
    std::ignore = std::signal(SIGPIPE, SIG_IGN);
    (*pipe_)(std::exchange(held_, {}));
}

void Pager::finish() {
    process_.reset();
    pipe_ = terminal_;
    terminal_(std::exchange(held_, {}));
}

}  // namespace traceevt::tool
