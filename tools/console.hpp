#pragma once

#include <chrono>
#include <mutex>
#include <traceevt/output.hpp>
#include <traceevt/text.hpp>

#include "pager.hpp"

namespace traceevt::tool {

/// Standard output and standard error.
class Console {
public:
    Console();

    /// From now on, long output to a terminal goes through the user's pager, and messages wait for `finish`.
    void allow_pager();
    /// Shows what was held back.
    void finish();

    /// On a terminal, control characters are shown and not obeyed.
    void print(std::string_view text);
    /// For text that is safe already and may have colours, or that is binary.
    [[nodiscard]] const Sink& sink() const { return output_; }
    /// One message on standard error. For any thread.
    void say(std::string_view message);

    /// Shown only on a terminal, when the output goes elsewhere, and once the work has proved long.
    void show_progress(std::uint64_t done, std::uint64_t total);
    void clear_progress();

    [[nodiscard]] bool output_is_terminal() const { return output_is_terminal_; }
    [[nodiscard]] Terminal terminal() const;
    /// For a command whose output is a file, so that standard output shows nothing.
    void allow_progress() { shows_progress_ = errors_are_terminal_; }

private:
    Sink output_;
    std::optional<Pager> pager_;
    std::string held_messages_;
    bool output_is_terminal_;
    bool errors_are_terminal_;
    bool shows_progress_;
    bool progress_is_shown_ = false;
    std::chrono::steady_clock::time_point next_progress_;
    std::mutex errors_;
};

}  // namespace traceevt::tool
