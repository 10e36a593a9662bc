// A trace as lines of text.
#pragma once

#include "print/stand_ins.hpp"
#include "stream/pipeline.hpp"

namespace traceevt {

struct GraphOptions {
    enum class Results : std::uint8_t { Usual, Shown, Skipped, Decimal, Hex };

    /// The function's name after each closing brace.
    bool tails = false;
    bool depth = false;
    Results results = Results::Usual;
};

struct ReportOptions {
    /// The kernel's `trace` file, and not trace-cmd's layout.
    bool kernel_layout = false;
    bool nanoseconds = false;
    bool latency_format = false;
    bool raw_fields = false;
    bool without_plugins = false;
    /// Those two for the events that these name.
    std::vector<std::string> raw_events;
    std::vector<std::string> events_without_plugins;
    PluginOptions plugins;
    bool indent_functions = true;
    GraphOptions graph;

    /// The gap since the line before, and since the line before of the same CPU.
    bool time_differences = false;
    bool deltas = false;
    bool boundaries = false;
    bool debug = false;
    bool wakeups = false;
    /// Gets a line for each record that is earlier than the one before it on its CPU.
    std::function<void(const std::string&)> on_time_fault;
    /// A newline from the trace is shown as an escape, so that it cannot start a line of its own.
    bool for_terminal = false;
    /// Hears of an event in `raw_events` or `events_without_plugins` that no capture has.
    std::function<void(const std::string&)> on_notice = [](const std::string& /*message*/) {};
    /// Whether `Capture::lists_clocks` makes time differences those of rounded microseconds.
    bool may_round_differences = true;

    /// Takes the value of one `-O`. Throws Error if no stock plugin has that option.
    void set_plugin_option(std::string_view text);
};

void write_report(const Plan& plan, const ReportOptions& options, const Sink& sink, const RunOptions& run);

}  // namespace traceevt
