// What one line of a text trace is, and what stands before its event: in any layout, and however it was pasted.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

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
        /// In a function graph, `previous_pid` gives its CPU to `pid`. `rest` is the first one's name.
        TaskSwitch,
        /// A heading that tells the highest `cpu`.
        CpuCount,
        /// One of a stack, with `rest` after the arrow, and the whole in `task`.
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
    /// How many characters stand before the time. 0 for a line that has it elsewhere.
    std::uint32_t head_size = 0;
    std::uint64_t time = 0;
    std::optional<std::uint64_t> lost;
    std::string_view instance;
    /// Empty if it is not known.
    std::string_view task;
    std::string_view flags;
    std::string_view rest;
};

/// `text` has no newline, and has spare bytes.
void read_line(std::string_view text, Line& line);

/// The same for many lines. Most start as an earlier one did, up to their time, and need only that to be read.
class LineReader {
public:
    void read(std::string_view text, Line& line);
    /// Before the lines that it has seen go away.
    void forget() { ++generation_; }

private:
    static constexpr std::size_t kHeads = 256;

    struct Head {
        std::uint64_t generation = 0;
        std::string_view text;
        Line line;
    };

    std::uint64_t generation_ = 1;
    /// That of the latest line's head.
    std::size_t head_size_ = 0;
    std::vector<Head> heads_{kHeads};
};

/// How many characters of a task's name a layout has room for.
constexpr std::size_t name_room(Layout layout) {
    return layout == Layout::Graph ? 7 : layout == Layout::Latency ? 8 : 16;
}

}  // namespace traceevt::text
