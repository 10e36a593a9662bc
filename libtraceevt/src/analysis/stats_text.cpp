#include <fmt/core.h>

#include <cmath>

#include "analysis/stats.hpp"
#include "base/escape.hpp"
#include "names/task_names.hpp"

namespace traceevt {
namespace {

std::string lane_label(const Lane& lane) {
    return (lane.instance->name.empty() ? "" : printable(lane.instance->name.substr(0, 16)) + ' ') + "CPU " +
           cpu_text(lane.cpu);
}

class StatsWriter {
public:
    StatsWriter(const Stats& stats, std::size_t top, const Terminal& terminal)
        : stats_(&stats), top_(top), terminal_(terminal) {}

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
            table.add(cells(lane_label(*cpu.lane), {cpu.totals.events, cpu.weight}, cpu.totals.lost_text()));
        return '\n' + table.text(terminal_);
    }

    [[nodiscard]] std::string strips(const TimeSpan& span) const {
        std::uint64_t busiest = 1;
        std::size_t width = 0;
        bool any_lost = false;
        for (const Stats::Cpu& cpu : stats_->cpus) {
            busiest = std::max(busiest, std::ranges::max(cpu.activity));
            width = std::max(width, lane_label(*cpu.lane).size());
            any_lost = any_lost || cpu.totals.gaps != 0;
        }
        const std::size_t slices = stats_->cpus[0].activity.size();
        std::string text =
            '\n' + terminal_.bold("Activity") +
            fmt::format(": a column is {}{}\n", short_duration((span.last - span.first) / slices, stats_->unit),
                        any_lost ? ", and ! marks lost events" : "");
        for (const Stats::Cpu& cpu : stats_->cpus) {
            text += fmt::format("{:<{}} │", lane_label(*cpu.lane), width);
            for (std::size_t i = 0; i < slices; ++i) {
                const auto level = static_cast<std::size_t>(
                    std::ceil(8 * static_cast<double>(cpu.activity[i]) / static_cast<double>(busiest)));
                text += cpu.lost[i]  ? terminal_.red("!")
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
        for (const FunctionTime& function :
             std::span{stats_->functions}.first(std::min(top_, stats_->functions.size()))) {
            // The tracer times calls in nanoseconds, whatever the instance's clock is.
            table.add({function.name, grouped(function.calls), short_duration(function.total, TimeUnit::Nanoseconds),
                       short_duration(function.self, TimeUnit::Nanoseconds)});
        }
        return '\n' + table.text(terminal_) + more(stats_->functions.size());
    }

private:
    [[nodiscard]] std::string rate(std::uint64_t weight) const {
        const std::optional<double> value = stats_->rate(weight);
        if (!value) return "?";
        return *value < 100 || *value > 1e18 ? fmt::format("{:.1f}", *value)
                                             : grouped(static_cast<std::uint64_t>(std::llround(*value)));
    }

    [[nodiscard]] TextTable table_of(const std::string& heading, const std::string& last) const {
        if (stats_->is_weighted()) return TextTable{{heading + '<', "samples", "weight", "share", "per second", last}};
        return TextTable{{heading + '<', "events", "share", "per second", last}};
    }

    [[nodiscard]] std::vector<std::string> cells(std::string label, const Tally& tally, std::string last) const {
        std::vector<std::string> row{
            std::move(label), grouped(tally.count),
            percent(static_cast<double>(tally.weight), static_cast<double>(stats_->total.weight)), rate(tally.weight),
            std::move(last)};
        if (stats_->is_weighted()) row.insert(row.begin() + 2, grouped(tally.weight));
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

std::size_t slices_for(const Plan& plan, const Terminal& terminal) {
    std::size_t margin = 0;
    for (const Lane& lane : plan.lanes) margin = std::max(margin, lane_label(lane).size() + 3);
    return std::clamp<std::size_t>(terminal.width, margin + 20, 400) - margin;
}

std::string stats_text(const Stats& stats, std::size_t top, const Terminal& terminal) {
    if (stats.total.count == 0 || !stats.span) return "No events.\n";
    const StatsWriter writer{stats, top, terminal};
    std::string text = fmt::format("{} events in {}\n", grouped(stats.total.count),
                                   short_duration(stats.span->last - stats.span->first, stats.unit));
    if (!stats.by.empty())
        return text +
               writer.rows(stats.values, stats.values.size(), stats.by, [](const Stats::Row& row) { return row.name; });
    text += writer.rows(stats.types, stats.types.size(), "event",
                        [](const Stats::Row& row) { return row.system + '/' + row.name; });
    text += writer.rows(stats.tasks, stats.task_count, "task", [](const Stats::Row& row) {
        return fmt::format("{}-{}", row.name.empty() ? kUnnamedTask : row.name, row.pid);
    });
    return text + writer.cpus() + writer.strips(*stats.span) + (stats.functions.empty() ? "" : writer.functions());
}

}  // namespace traceevt
