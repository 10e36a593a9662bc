#pragma once

#include <cstdio>
#include <memory>
#include <optional>
#include <traceevt/output.hpp>

namespace traceevt::tool {

/// Holds output back until it has ended, or has proved longer than the screen and goes to the user's pager.
class Pager {
public:
    /// `command` is for the shell.
    Pager(std::string command, std::size_t rows, Sink terminal)
        : command_(std::move(command)), rows_left_(rows), terminal_(std::move(terminal)) {}

    void write(std::string_view text);
    /// Waits until the user has left the pager.
    void finish();

private:
    std::string command_;
    std::size_t rows_left_;
    Sink terminal_;
    std::string held_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> process_{nullptr, pclose};
    std::optional<Sink> pipe_;
};

}  // namespace traceevt::tool
