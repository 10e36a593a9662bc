#include <fmt/core.h>

#include <traceevt/latency.hpp>

#include "base/text_table.hpp"
#include "input/capture.hpp"
#include "names/task_names.hpp"

namespace traceevt {
namespace {

template <class Task>
std::string task_text(const Task& task) {
    return fmt::format("{}-{}", printable(task.name.value_or(std::string{kUnnamedTask})), task.pid);
}

/// A bound is 1, 2 or 5 times a power of ten, so it needs no decimals.
std::string bound_text(std::uint64_t value, TimeUnit unit) {
    std::string text = short_duration(value, unit);
    const std::size_t zeros = text.find(".000");
    return zeros == std::string::npos ? text : text.erase(zeros, 4);
}

std::string histogram_text(const Latencies& latencies, const Terminal& terminal) {
    constexpr std::size_t kLabelWidth = 36;
    const std::vector<Latencies::Bucket>& buckets = latencies.histogram;
    const auto tallest = static_cast<double>(std::ranges::max(buckets, {}, &Latencies::Bucket::count).count);
    const std::size_t width = std::clamp<std::size_t>(terminal.width, kLabelWidth + 10, 140) - kLabelWidth;
    TextTable table{{"from", "below", "count", "<"}};
    for (const auto& [from, below, count] : buckets) {
        table.add({bound_text(from, latencies.unit), bound_text(below, latencies.unit), grouped(count),
                   bar(static_cast<double>(count) / tallest, width)});
    }
    return table.text(terminal);
}

std::string parts_text(const Latencies::Parts& parts, TimeUnit unit) {
    constexpr std::size_t kShownInstead = 3;
    std::string text;
    const auto add = [&](std::string_view label, const std::string& what) {
        text += fmt::format("{:12}{:14}{}\n", "", label, what);
    };
    if (parts.waker != 0) add("waker's side:", short_duration(parts.waker, unit));
    std::uint64_t rest = 0;
    for (std::size_t i = 0; i < parts.instead.size(); ++i) {
        const Latencies::Turn& turn = parts.instead[i];
        if (i >= kShownInstead) {
            rest += turn.length;
            continue;
        }
        add(i == 0 ? "ran instead:" : "",
            fmt::format("{} for {} on CPU {}", task_text(turn), short_duration(turn.length, unit), turn.cpu));
    }
    if (rest != 0)
        add("", fmt::format("{} more for {}", parts.instead.size() - kShownInstead, short_duration(rest, unit)));
    if (parts.unknown != 0) add("not known:", short_duration(parts.unknown, unit));
    return text;
}

std::string cases_text(const Latencies& latencies, const Terminal& terminal) {
    std::string text = bold(terminal, "Worst cases") + '\n';
    for (const Latencies::Case& worst : latencies.worst) {
        text += fmt::format("{:>10}  {} on CPU {} at {}\n", short_duration(worst.end - worst.start, latencies.unit),
                            task_text(worst), cpu_text(worst.cpu), time_text(worst.end, latencies.unit));
        if (worst.parts) text += parts_text(*worst.parts, latencies.unit);
        text += fmt::format("  {}\n", printable(worst.command));
    }
    return text;
}

}  // namespace

std::string to_text(const Latencies& latencies, const Terminal& terminal) {
    const auto time = [&](std::uint64_t value) { return short_duration(value, latencies.unit); };
    std::string text =
        fmt::format("Latency from {} to {}\n", printable(latencies.start_event), printable(latencies.end_event));
    if (latencies.across_losses + latencies.before_all_cpus != 0) {
        text += fmt::format("Set aside: {} across lost events, {} before every CPU has data\n",
                            grouped(latencies.across_losses), grouped(latencies.before_all_cpus));
    }
    if (latencies.unpaired != 0) text += fmt::format("Starts with no end: {}\n", grouped(latencies.unpaired));
    if (!latencies.summary) return text + "No pairs.\n";
    const Latencies::Summary& all = *latencies.summary;

    TextTable summary{{"count", "min", "mean", "p50", "p99", "p99.9", "max"}};
    summary.add({grouped(latencies.count), time(all.least), time(all.mean), time(all.p50), time(all.p99),
                 time(all.p999), time(all.most)});
    text += '\n' + summary.text(terminal) + '\n' + histogram_text(latencies, terminal);
    if (latencies.tasks.empty()) return text;
    TextTable tasks{{"task<", "count", "mean", "max"}};
    for (const Latencies::Task& task : latencies.tasks)
        tasks.add({task_text(task), grouped(task.count), time(task.mean()), time(task.most)});
    text += '\n' + tasks.text(terminal);
    if (latencies.task_count > latencies.tasks.size())
        text += fmt::format("and {} more (--top N)\n", grouped(latencies.task_count - latencies.tasks.size()));
    return text + '\n' + cases_text(latencies, terminal);
}

}  // namespace traceevt
