// The time between pairs of events: by default from a task's wake-up to its switch-in.
#pragma once

#include "analysis/distribution.hpp"
#include "base/text_table.hpp"
#include "stream/pipeline.hpp"

namespace traceevt {

struct LatencyOptions {
    /// Two events, each with or without a condition, or none for wake-ups.
    std::vector<std::string> between;
    /// Each is `FIELD` or `FIELD=FIELD`. None means the same task.
    std::vector<std::string> keys;
    /// How many tasks and worst cases to keep.
    std::size_t top = 10;
    /// What a `report` command needs to see the same trace, ready for a shell.
    std::string report_arguments;
};

struct Latencies {
    struct Task {
        std::int32_t pid = 0;
        std::optional<std::string> name;
        std::uint64_t count = 0;
        std::uint64_t total = 0;
        std::uint64_t most = 0;

        [[nodiscard]] std::uint64_t mean() const { return (total + count / 2) / count; }
    };
    /// A task that had a CPU while another waited on its run queue.
    struct Turn {
        std::uint32_t cpu = 0;
        std::int32_t pid = 0;
        std::optional<std::string> name;
        std::uint64_t length = 0;
    };
    /// They add up to the whole of a wake-up.
    struct Parts {
        /// Until the task is on a run queue.
        std::uint64_t waker = 0;
        /// Longest first.
        std::vector<Turn> instead;
        std::uint64_t unknown = 0;
    };
    struct Case {
        std::uint64_t start = 0;
        std::uint64_t end = 0;
        std::optional<std::uint32_t> cpu;
        Task task;
        std::optional<Parts> parts;
        std::string command;
    };

    std::string first_event;
    std::string second_event;
    TimeUnit unit = TimeUnit::Nanoseconds;
    Distribution distribution;
    /// Pairs that are set aside.
    std::uint64_t across_losses = 0;
    std::uint64_t before_all_cpus = 0;
    /// Starts that never met their end.
    std::uint64_t unpaired = 0;
    std::size_t task_count = 0;
    /// Both have the worst first.
    std::vector<Task> tasks;
    std::vector<Case> worst;
};

/// The plan's selection picks among the pairs. Throws Error, with what to record, if the events are not there.
Latencies measure_latencies(const Plan& plan, const LatencyOptions& options, const RunOptions& run);
std::string latencies_text(const Latencies& latencies, const Terminal& terminal);

}  // namespace traceevt
