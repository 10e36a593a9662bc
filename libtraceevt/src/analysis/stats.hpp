// Events by type, task, CPU and time.
#pragma once

#include "analysis/call_times.hpp"
#include "analysis/value_counts.hpp"
#include "base/text_table.hpp"
#include "stream/survey.hpp"

namespace traceevt {

struct StatsOptions {
    /// A field to count by.
    std::string by;
    bool folded = false;
    /// The columns of each CPU's strip.
    std::size_t slices = 60;
    /// How many tasks to keep.
    std::size_t top = SIZE_MAX;
};

struct Stats {
    struct Row {
        std::string name;
        Tally tally;
        /// Of an event type.
        std::string system;
        /// Of a task. Its name is empty if it is not known.
        std::int32_t pid = 0;
    };
    struct Cpu {
        const Lane* lane = nullptr;
        LaneTotals totals;
        std::uint64_t weight = 0;
        /// For each slice of the span: its events' weight, and whether events were lost in it.
        std::vector<std::uint64_t> activity;
        std::vector<bool> lost;
    };

    TimeUnit unit = TimeUnit::Nanoseconds;
    std::optional<TimeSpan> span;
    Tally total;
    /// Each has the heaviest first.
    std::vector<Row> types;
    std::vector<Row> tasks;
    std::vector<Row> values;
    std::size_t task_count = 0;
    std::string by;
    std::vector<Cpu> cpus;
    std::vector<FunctionTime> functions;
    std::string folded;

    [[nodiscard]] bool is_weighted() const { return total.weight != total.count; }
    /// For each second. Nothing if the clock counts ticks, or no time passes.
    [[nodiscard]] std::optional<double> rate(std::uint64_t weight) const;
};

/// The result must not outlive the Plan.
Stats gather_stats(const Plan& plan, const StatsOptions& options, const RunOptions& run);
/// Tables show their first `top` rows.
std::string stats_text(const Stats& stats, std::size_t top, const Terminal& terminal);
/// How many slices fit a terminal.
std::size_t slices_for(const Plan& plan, const Terminal& terminal);

}  // namespace traceevt
