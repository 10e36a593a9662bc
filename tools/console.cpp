#include "console.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <utility>

#include "text_input.hpp"

namespace traceevt::tool {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view kClearLine = "\r\x1b[K";

void write_error(std::string_view text) {
    std::ignore = write(STDERR_FILENO, text.data(), text.size());
}

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

}  // namespace

Console::Console()
    : output_(Sink::to_descriptor(STDOUT_FILENO, "standard output")),
      output_is_terminal_(isatty(STDOUT_FILENO) != 0),
      errors_are_terminal_(isatty(STDERR_FILENO) != 0),
      shows_progress_(errors_are_terminal_ && !output_is_terminal_),
      next_progress_(std::chrono::steady_clock::now() + 300ms) {}

void Console::allow_pager() {
    // With no choice made, only someone who is at the keyboard gets one.
    const char* chosen = std::getenv("PAGER");
    const std::string command = chosen != nullptr           ? chosen
                                : isatty(STDIN_FILENO) != 0 ? "command -v less >/dev/null && exec less; exec cat"
                                                            : "";
    if (!output_is_terminal_ || command.empty() || pager_) return;
    winsize size{};
    pager_.emplace(command, ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row != 0 ? size.ws_row : 24,
                   output_);
    output_ = [this](std::string_view text) { pager_->write(text); };
}

void Console::finish() {
    if (!pager_) return;
    pager_->finish();
    write_error(std::exchange(held_messages_, {}));
}

void Console::print(std::string_view text) {
    if (!output_is_terminal_) return output_(text);
    output_(for_terminal(text));
}

void Console::say(std::string_view message) {
    clear_progress();
    const std::string line = for_terminal(fmt::format("traceevt: {}\n", message));
    if (!pager_ || !errors_are_terminal_) return write_error(line);
    const std::scoped_lock lock{errors_};
    held_messages_ += line;
}

void Console::show_progress(std::uint64_t done, std::uint64_t total) {
    if (!shows_progress_ || std::chrono::steady_clock::now() < next_progress_) return;
    const std::scoped_lock lock{errors_};
    next_progress_ = std::chrono::steady_clock::now() + 100ms;
    progress_is_shown_ = true;
    const std::string share = total == 0 ? "" : fmt::format("{}%, ", done / (total / 100 + 1));
    write_error(fmt::format("{}traceevt: {}{} MiB read", kClearLine, share, done >> 20));
}

void Console::clear_progress() {
    const std::scoped_lock lock{errors_};
    if (std::exchange(progress_is_shown_, false)) write_error(kClearLine);
}

Terminal Console::terminal() const {
    winsize size{};
    const std::size_t width = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col != 0 ? size.ws_col : 80;
    return {whole_number<std::uint16_t>(variable("COLUMNS")).value_or(static_cast<std::uint16_t>(width)),
            output_is_terminal_ && variable("NO_COLOR").empty() && variable("TERM") != "dumb",
            output_is_terminal_ || !variable("COLUMNS").empty()};
}

}  // namespace traceevt::tool
