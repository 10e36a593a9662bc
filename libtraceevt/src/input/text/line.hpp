// What one line of a text trace is, and what stands before its event: in any layout, and however it was pasted.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace traceevt::text {

enum class Layout : std::uint8_t {
    Ftrace,   ///< `task-pid [cpu] flags time:`, of the kernel or trace-cmd.
    Latency,  ///< `task-pid cpuflags time:`
    Graph,    ///< The kernel's function graph.
    Perf,     ///< `perf script`
};

enum class Clock : std::uint8_t { None, Seconds, SinceStart, Ticks };

/// Its views point into the line.
struct Line {
    enum class Kind : std::uint8_t {
        Event,
        Loss,
        /// Earlier events of its CPU may have been overwritten.
        BufferStart,
        /// In a function graph, `previous_pid` gives its CPU to `pid`.
        TaskSwitch,
        /// One of a stack, with `rest` after the arrow.
        Frame,
        /// A heading, rule or blank line.
        Remark,
        /// Prose, a log's own line, or a frame of perf's. `rest` has it with its indentation.
        Other,
    };
    static constexpr std::uint32_t kNoCpu = UINT32_MAX;
    static constexpr std::int32_t kNoPid = -1;

    Kind kind = Kind::Other;
    Layout layout = Layout::Ftrace;
    Clock clock = Clock::None;
    /// Of `time`, if that is in seconds.
    std::uint8_t decimals = 0;
    std::uint32_t cpu = kNoCpu;
    std::int32_t pid = kNoPid;
    std::int32_t previous_pid = kNoPid;
    std::uint64_t time = 0;
    std::optional<std::uint64_t> lost;
    std::string_view instance;
    /// Empty if it is not known.
    std::string_view task;
    std::string_view flags;
    std::string_view rest;
};

/// `text` has no newline.
void read_line(std::string_view text, Line& line);

/// How many characters of a task's name a layout has room for.
constexpr std::size_t name_room(Layout layout) {
    return layout == Layout::Graph ? 7 : layout == Layout::Latency ? 8 : 16;
}

}  // namespace traceevt::text
