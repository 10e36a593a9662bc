#include "analysis/stats_text.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/text_table.hpp"
#include "names/task_names.hpp"
#include "stream/survey.hpp"

namespace traceevt {
namespace {

std::string lane_label(const Stats::Cpu& cpu) {
    return (cpu.instance.empty() ? "" : printable(cpu.instance.substr(0, 16)) + ' ') + "CPU " + cpu_text(cpu.cpu);
}

class StatsWriter {
public:
    StatsWriter(const Stats& stats, const Terminal& terminal) : stats_(&stats), top_(stats.top), terminal_(terminal) {}

    template <class Label>
    [[nodiscard]] std::string rows(const std::vector<Stats::Row>& rows, std::size_t count, const std::string& heading,
                                   const Label& label) const {
        TextTable table = table_of(heading, "");
        for (const Stats::Row& row : std::span{rows}.first(std::min(top_, rows.size())))
            table.add(cells(label(row), row.tally, ""));
        return '\n' + table.text(terminal_) + more(count);
    }

    [[nodiscard]] std::string cpus() const {
        TextTable table = table_of("CPU", "lost");
        for (const Stats::Cpu& cpu : stats_->cpus)
            table.add(cells(lane_label(cpu), {cpu.counts.events, cpu.weight}, lost_text(cpu.counts)));
        return '\n' + table.text(terminal_);
    }

    [[nodiscard]] std::string strips(const TimeSpan& span) const {
        std::uint64_t busiest = 1;
        std::size_t width = 0;
        bool any_lost = false;
        for (const Stats::Cpu& cpu : stats_->cpus) {
            busiest = std::max(busiest, std::ranges::max(cpu.activity));
            width = std::max(width, lane_label(cpu).size());
            any_lost = any_lost || cpu.counts.gaps != 0;
        }
        const std::size_t slices = stats_->cpus[0].activity.size();
        std::string text =
            '\n' + bold(terminal_, "Activity") +
            fmt::format(": a column is {}{}\n", short_duration((span.last - span.first) / slices, stats_->unit),
                        any_lost ? ", and ! marks lost events" : "");
        for (const Stats::Cpu& cpu : stats_->cpus) {
            text += fmt::format("{:<{}} │", lane_label(cpu), width);
            for (std::size_t i = 0; i < slices; ++i) {
                const auto level = static_cast<std::size_t>(
                    std::ceil(8 * static_cast<double>(cpu.activity[i]) / static_cast<double>(busiest)));
                text += cpu.lost[i]  ? red(terminal_, "!")
                        : level == 0 ? " "
                                     : std::string{std::string_view{"▁▂▃▄▅▆▇█"}.substr(3 * (level - 1), 3)};
            }
            text += "│\n";
        }
        const std::string first = time_text(span.first, stats_->unit);
        return text + fmt::format("{:{}}{} {:>{}}\n", "", width + 2, first, time_text(span.last, stats_->unit),
                                  slices - std::min(slices, first.size() + 1));
    }

    [[nodiscard]] std::string functions() const {
        TextTable table{{"function<", "calls", "total", "self"}};
        for (const Stats::Function& function :
             std::span{stats_->functions}.first(std::min(top_, stats_->functions.size()))) {
            // The tracer times calls in nanoseconds, whatever the instance's clock is.
            table.add({function.name, grouped(function.calls), short_duration(function.total, TimeUnit::Nanoseconds),
                       short_duration(function.self, TimeUnit::Nanoseconds)});
        }
        return '\n' + table.text(terminal_) + more(stats_->functions.size());
    }

private:
    [[nodiscard]] bool is_weighted() const { return stats_->total.weight != stats_->total.count; }

    [[nodiscard]] std::string rate(std::uint64_t weight) const {
        const std::optional<double> value = stats_->rate(weight);
        if (!value) return "?";
        return *value < 100 || *value > 1e18 ? fmt::format("{:.1f}", *value)
                                             : grouped(static_cast<std::uint64_t>(std::llround(*value)));
    }

    [[nodiscard]] TextTable table_of(const std::string& heading, const std::string& last) const {
        if (is_weighted()) return TextTable{{heading + '<', "samples", "weight", "share", "per second", last}};
        return TextTable{{heading + '<', "events", "share", "per second", last}};
    }

    [[nodiscard]] std::vector<std::string> cells(std::string label, const Tally& tally, std::string last) const {
        std::vector<std::string> row{
            std::move(label), grouped(tally.count),
            percent(static_cast<double>(tally.weight), static_cast<double>(stats_->total.weight)), rate(tally.weight),
            std::move(last)};
        if (is_weighted()) row.insert(row.begin() + 2, grouped(tally.weight));
        return row;
    }

    [[nodiscard]] std::string more(std::size_t rows) const {
        return rows > top_ ? fmt::format("and {} more (--top N)\n", grouped(rows - top_)) : "";
    }

    const Stats* stats_;
    std::size_t top_;
    Terminal terminal_;
};

}  // namespace

std::size_t slices_that_fit(const std::vector<Stats::Cpu>& cpus, const Terminal& terminal) {
    std::size_t margin = 0;
    for (const Stats::Cpu& cpu : cpus) margin = std::max(margin, lane_label(cpu).size() + 3);
    return std::clamp<std::size_t>(terminal.width, margin + 20, 400) - margin;
}

std::string to_folded(const Stats& stats) {
    std::string text;
    for (const auto& [stack, weight] : stats.stacks) text += fmt::format("{} {}\n", stack, weight);
    return text;
}

std::string to_text(const Stats& stats, const Terminal& terminal) {
    if (stats.total.count == 0) return "No events.\n";
    const StatsWriter writer{stats, terminal};
    const std::optional<TimeSpan>& span = stats.span;
    std::string text = fmt::format("{} events {}\n", grouped(stats.total.count),
                                   span ? "in " + short_duration(span->last - span->first, stats.unit)
                                        : "on clocks that cannot be compared; --instance picks one");
    if (!stats.by.empty())
        return text +
               writer.rows(stats.values, stats.values.size(), stats.by, [](const Stats::Row& row) { return row.name; });
    text += writer.rows(stats.types, stats.types.size(), "event",
                        [](const Stats::Row& row) { return row.system + '/' + row.name; });
    text += writer.rows(stats.tasks, stats.task_count, "task", [](const Stats::Row& row) {
        return fmt::format("{}-{}", row.name.empty() ? kUnnamedTask : row.name, row.pid);
    });
    return text + writer.cpus() + (span ? writer.strips(*span) : "") +
           (stats.functions.empty() ? "" : writer.functions());
}

}  // namespace traceevt
