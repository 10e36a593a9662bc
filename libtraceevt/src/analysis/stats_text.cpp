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

std::string number_text(const FieldHistogram::Number& number) {
    return std::visit([](auto value) { return std::to_string(value); }, number);
}

std::string field_histogram_text(const FieldHistogram& histogram, const Terminal& terminal) {
    if (histogram.count == 0) return fmt::format("\nNone has a number '{}'.\n", printable(histogram.field));
    TextTable summary{{"field<", "count", "min", "mean", "p50", "p99", "p99.9", "max"}};
    summary.add({histogram.field, grouped(histogram.count), number_text(histogram.least),
                 fmt::format("{:.1f}", histogram.total / static_cast<double>(histogram.count)),
                 number_text(histogram.p50), number_text(histogram.p99), number_text(histogram.p999),
                 number_text(histogram.most)});
    std::vector<HistogramBar> bars;
    for (const auto& [least, most, count] : histogram.buckets)
        bars.push_back({number_text(least), number_text(most), count});
    return '\n' + summary.text(terminal) + '\n' + histogram_text(bars, "to", terminal);
}

class StatsWriter {
public:
    using Cells = std::vector<std::string>;

    StatsWriter(const Stats& stats, const Terminal& terminal) : stats_(&stats), top_(stats.top), terminal_(terminal) {}

    template <class Label>
    [[nodiscard]] std::string rows(const std::vector<Stats::Row>& rows, std::size_t count, const Cells& headings,
                                   const Label& label) const {
        TextTable table = table_of(headings, "");
        for (const Stats::Row& row : std::span{rows}.first(std::min(top_, rows.size())))
            table.add(cells({label(row)}, row.tally, ""));
        return '\n' + table.text(terminal_) + more(count);
    }

    [[nodiscard]] std::string cpus() const {
        TextTable table = table_of({"CPU"}, "lost");
        for (const Stats::Cpu& cpu : stats_->cpus)
            table.add(cells({lane_label(cpu)}, {cpu.counts.events, cpu.weight}, lost_text(cpu.counts)));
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
        TextTable table{{"function<", "calls", "total", "self", "mean", "max"}};
        for (const Stats::Function& function :
             std::span{stats_->functions}.first(std::min(top_, stats_->functions.size()))) {
            // The tracer times calls in nanoseconds, whatever the instance's clock is.
            const auto time = [](std::uint64_t value) { return short_duration(value, TimeUnit::Nanoseconds); };
            table.add({function.name, grouped(function.calls), time(function.total), time(function.self),
                       time(function.mean), time(function.most)});
        }
        return '\n' + table.text(terminal_) + more(stats_->functions.size());
    }

    /// Weights of different events cannot be compared, so each has its own table.
    [[nodiscard]] std::string sampled(const std::string& event) const {
        const auto rows = std::ranges::equal_range(stats_->sampled, event, {}, &Stats::Sampled::event);
        if (std::ranges::all_of(rows, [](const Stats::Sampled& row) { return row.name.empty() && row.file.empty(); }))
            return "";
        double whole = 0;
        for (const Stats::Sampled& row : rows) whole += static_cast<double>(row.own.weight);
        TextTable table{{"samples", "own", "with children", "file<", printable(event) + " in function<"}};
        for (const Stats::Sampled& row : std::span{rows}.first(std::min(top_, rows.size()))) {
            table.add({grouped(row.own.count), percent(static_cast<double>(row.own.weight), whole),
                       percent(static_cast<double>(row.with_children.weight), whole),
                       row.file.substr(row.file.rfind('/') + 1), row.name.empty() ? "?" : row.name});
        }
        return '\n' + table.text(terminal_) + more(rows.size());
    }

private:
    [[nodiscard]] bool is_weighted() const { return stats_->total.weight != stats_->total.count; }

    [[nodiscard]] std::string rate(std::uint64_t weight) const {
        const std::optional<double> value = stats_->rate(weight);
        if (!value) return "?";
        return *value < 100 || *value > 1e18 ? fmt::format("{:.1f}", *value)
                                             : grouped(static_cast<std::uint64_t>(std::llround(*value)));
    }

    [[nodiscard]] TextTable table_of(Cells headings, const std::string& last) const {
        for (std::string& heading : headings) heading += '<';
        headings.emplace_back(is_weighted() ? "samples" : "events");
        if (is_weighted()) headings.emplace_back("weight");
        headings.insert(headings.end(), {"share", "per second", last});
        return TextTable{headings};
    }

    [[nodiscard]] Cells cells(Cells row, const Tally& tally, const std::string& last) const {
        row.push_back(grouped(tally.count));
        if (is_weighted()) row.push_back(grouped(tally.weight));
        row.insert(row.end(), {percent(static_cast<double>(tally.weight), static_cast<double>(stats_->total.weight)),
                               rate(tally.weight), last});
        return row;
    }

    [[nodiscard]] std::string more(std::size_t rows) const { return more_rows(rows - std::min(rows, top_)); }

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
    std::string text =
        fmt::format("{} events {}\n", grouped(stats.total.count),
                    span                              ? "in " + short_duration(span->last - span->first, stats.unit)
                    : stats.unit == TimeUnit::Unknown ? "with no times"
                                                      : "on clocks that cannot be compared; --instance picks one");
    if (!stats.by.empty())
        text += writer.rows(stats.values, stats.values.size(), stats.by, [](const Stats::Row& row) { return row.key; });
    if (stats.histogram) text += field_histogram_text(*stats.histogram, terminal);
    if (!stats.by.empty() || stats.histogram) return text;
    text += writer.rows(stats.types, stats.types.size(), {"event"},
                        [](const Stats::Row& row) { return row.system + '/' + row.name; });
    text += writer.rows(stats.tasks, stats.task_count, {"task"}, [](const Stats::Row& row) {
        return fmt::format("{}-{}", row.name.empty() ? kUnnamedTask : row.name, row.pid);
    });
    for (const Stats::Row& type : std::span{stats.types}.first(std::min(stats.top, stats.types.size())))
        text += writer.sampled(type.name);
    return text + writer.cpus() + (span ? writer.strips(*span) : "") +
           (stats.functions.empty() ? "" : writer.functions());
}

}  // namespace traceevt
