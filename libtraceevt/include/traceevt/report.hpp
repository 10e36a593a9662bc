/// @file
/// A trace as lines of text: what `traceevt report` and `traceevt subbuf` print.
#pragma once

#include <traceevt/output.hpp>
#include <traceevt/trace.hpp>

namespace traceevt {

/// trace-cmd's `-O` options for the function tracer and stacks.
struct PluginOptions {
    bool parent = false;  ///< Each function's caller.
    bool offset = false;  ///< Offsets into functions.
};

/// trace-cmd's `-O` options for function graphs.
struct GraphOptions {
    /// How return values are shown, where they were recorded.
    enum class Results : std::uint8_t {
        Usual,    ///< In trace-cmd's layout, but not in the kernel's.
        Shown,    ///< Errors in decimal, and others in hex.
        Skipped,  ///< Not at all.
        Decimal,  ///< All in decimal.
        Hex,      ///< All in hex.
    };

    bool tails = false;                ///< The function's name after each closing brace.
    bool depth = false;                ///< Each call's depth as a number.
    Results results = Results::Usual;  ///< Return values.
};

/// The layout of a report. Each member names the command's flag for it.
struct TRACEEVT_API ReportOptions {
    bool kernel_layout = false;                            ///< `--layout kernel`: that of the kernel's `trace` file.
    bool nanoseconds = false;                              ///< `-t`.
    bool latency_format = false;                           ///< `-l`, which is a form of trace-cmd's layout.
    bool raw_fields = false;                               ///< `-R`.
    bool without_plugins = false;                          ///< `-N`.
    std::vector<std::string> raw_events = {};              ///< `-r`.
    std::vector<std::string> events_without_plugins = {};  ///< `-n`.
    PluginOptions plugins = {};                            ///< `-O`.
    bool indent_functions = true;                          ///< `-O indent`.
    GraphOptions graph = {};                               ///< `-O`.
    bool time_differences = false;                         ///< `--ts-diff`: the gap since the line before.
    bool deltas = false;                                   ///< `--deltas`: the same on each CPU.
    bool boundaries = false;                               ///< `--boundary`.
    bool debug = false;                                    ///< `--debug`.
    bool wakeups = false;                                  ///< `-w`.
    /// `--ts-check`: gets a line for each record that is earlier than the one before it on its CPU.
    std::function<void(const std::string&)> on_time_fault = {};
    /// Control characters from the trace are shown as escapes, and a newline cannot start a line of its own.
    bool for_terminal = false;

    /// Takes the value of one `-O`. Throws Error if no stock plugin has that option.
    void set_plugin_option(std::string_view text);
};

/// Writes the selected events, one to a line.
TRACEEVT_API void report(const Trace& trace, const Selection& selection, const ReportOptions& options,
                         const Sink& sink);

/// What `trace-cmd report` lists in place of records. The first that is set counts, but the last three go together.
struct ListOptions {
    bool byte_order = false;                  ///< `-e`.
    bool symbols = false;                     ///< `-f`.
    bool strings = false;                     ///< `-P`.
    bool event_names = false;                 ///< `-E`.
    std::optional<std::string> formats = {};  ///< `--event`, or with "" `--events`.
    bool cpus = false;                        ///< `--cpus`.
    bool first_events = false;                ///< `--first-event`.
    bool last_events = false;                 ///< `--last-event`.
    bool nanoseconds = false;                 ///< `-t`, for those two.
    bool statistics = false;                  ///< `--stat`.
    bool uname = false;                       ///< `--uname`.
    bool recorder_version = false;            ///< `--version`.
};

/// The listing for each file. Nothing if the options ask for none.
[[nodiscard]] TRACEEVT_API std::optional<std::string> list(const Trace& trace, const ListOptions& options);

/// The form of a dump of sub-buffers.
enum class DumpFormat : std::uint8_t {
    Text,       ///< A table for each sub-buffer.
    JsonLines,  ///< An object for each sub-buffer and record.
};

/// Writes every sub-buffer of each CPU in turn, and under it every record of any kind, with the ring buffer's own
/// times. The window picks whole sub-buffers. Throws Error for an input that has none.
TRACEEVT_API void dump_subbuffers(const Trace& trace, const Selection& selection, DumpFormat format, const Sink& sink);

}  // namespace traceevt
