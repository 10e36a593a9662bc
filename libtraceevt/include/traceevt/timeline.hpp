/// @file
/// A picture of a window: `traceevt timeline`.
#pragma once

#include <traceevt/output.hpp>
#include <traceevt/trace.hpp>

namespace traceevt {

/// What `timeline` is to draw besides tasks, interrupts, wake-ups and markers.
struct TimelineOptions {
    std::optional<SpanQuery> spans = {};  ///< These go under their tasks.
};

/// What a picture shows. Its size does not grow with the trace, since what is thinner than a pixel is merged.
struct Timeline {
    /// What a slice stands for.
    enum class Kind : std::uint8_t {
        Task,       ///< A task has the CPU. Idle time has no slice.
        HardIrq,    ///< A hard interrupt has it.
        SoftIrq,    ///< A soft one.
        Running,    ///< The state of the lane's task.
        Waiting,    ///< The same.
        Preempted,  ///< The same.
        Sleeping,   ///< The same.
        Blocked,    ///< The same.
        Marker,     ///< From `B|` to `E|`.
        Span,       ///< One of `TimelineOptions::spans`.
        Message,    ///< Any other text in the trace marker.
        Lost,       ///< Events were lost.
        Unknown,    ///< The trace does not tell.
    };
    /// One thing, or all thin ones in a stretch. Those are named by the longest.
    struct Slice {
        std::uint64_t start = 0;          ///< It can lie before the window.
        std::uint64_t end = 0;            ///< For what goes on after the window, the end of that.
        std::uint64_t filled = 0;         ///< How much of the stretch they take.
        std::uint64_t longest = 0;        ///< How long the longest is.
        std::uint64_t count = 1;          ///< How many they are.
        bool is_merged = false;           ///< If not, `start` and `end` are its own.
        Kind kind = Kind::Task;           ///< What it stands for.
        std::optional<std::int32_t> pid;  ///< Of a task.
        std::string name;                 ///< Of the task, interrupt, marker or span.
    };
    /// Where a row is in its lane.
    enum class Place : std::uint8_t {
        Behind,      ///< What is not known, and sleep.
        Main,        ///< A CPU's tasks, or a task's states.
        Interrupts,  ///< Below those.
        Over,        ///< Losses, or messages.
        Nested,      ///< Markers or spans, each row below the one before.
    };
    /// Slices in the order of their starts.
    struct Row {
        Place place = Place::Main;  ///< Where it is drawn.
        std::vector<Slice> slices;  ///< At least one.
    };
    /// One CPU or task.
    struct Lane {
        std::string name;                  ///< Its label.
        std::optional<std::uint32_t> cpu;  ///< Of a CPU's lane, or an idle task's.
        std::optional<std::int32_t> pid;   ///< Of a task's lane.
        std::vector<Row> rows;             ///< Those that have slices.
    };
    /// From a wake-up to the switch to its task.
    struct Arrow {
        std::uint64_t start = 0;  ///< The time of the wake-up.
        std::uint64_t end = 0;    ///< That of the switch.
        std::size_t from = 0;     ///< The lane of the waker's CPU.
        std::size_t to = 0;       ///< That of the CPU where the task runs.
        std::string text;         ///< Who woke whom.
    };

    std::string title;                      ///< The file's name, without its folder.
    TimeUnit unit = TimeUnit::Nanoseconds;  ///< That of all times.
    TimeSpan span;                          ///< The part of the window from the trace's first event to its last.
    std::vector<Lane> lanes;                ///< CPUs by number, then tasks by pid.
    std::size_t lanes_left_out = 0;         ///< Those past the limit.
    std::vector<Arrow> arrows;              ///< The longest wake-ups: of the chosen tasks, or else of all.
    std::uint64_t wakeups = 0;              ///< How many those were picked from.
};

/// Lays out one file. CPUs pick lanes, and each chosen task gets one. It reads from the trace's start, so that states
/// are known when the window begins. Throws Error for a filter, or if there is nothing to draw.
[[nodiscard]] TRACEEVT_API Timeline timeline(const Trace& trace, const Selection& selection = {},
                                             const TimelineOptions& options = {});
/// One static file with no script, of less than 2 MiB.
[[nodiscard]] TRACEEVT_API std::string to_svg(const Timeline& timeline);
/// As the command prints it with `--json`.
[[nodiscard]] TRACEEVT_API std::string to_json(const Timeline& timeline);
/// Writes the SVG of a timeline that was made from `trace`.
TRACEEVT_API void save_svg(const Timeline& timeline, const Trace& trace, const OutputFile& file);

}  // namespace traceevt
