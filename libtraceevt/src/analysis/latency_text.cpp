#include <fmt/core.h>

#include "analysis/case_text.hpp"
#include "base/text_table.hpp"
#include "base/time_text.hpp"
#include "spans/kinds.hpp"

namespace traceevt {
namespace {

using Cells = std::vector<std::string>;

Cells joined(Cells first, const Cells& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

/// The parts that one measurement and a comparison of two have in common.
class LatencyWriter {
public:
    LatencyWriter(const Latencies& latencies, const Terminal& terminal)
        : latencies_(&latencies), terminal_(terminal), unit_(duration_unit(latencies.kind, latencies.unit)) {}

    [[nodiscard]] std::string length(std::uint64_t value) const { return short_duration(value, unit_); }
    /// A dash if there are no spans to have it.
    [[nodiscard]] std::string length(const Durations& of, std::uint64_t value) const {
        return of.count == 0 ? "-" : length(value);
    }
    [[nodiscard]] std::string bound(std::uint64_t value) const { return round_duration(value, unit_); }

    [[nodiscard]] std::string heading() const {
        if (latencies_->kind != SpanKind::Wakeup && latencies_->kind != SpanKind::Between)
            return std::string{facts_of(latencies_->kind).title} + '\n';
        return fmt::format("Latency from {} to {}\n", printable(latencies_->start_event),
                           printable(latencies_->end_event));
    }

    [[nodiscard]] TextTable table_by_keys(const Cells& figures) const {
        Cells headings;
        for (const std::string& key : latencies_->by) headings.push_back(key + '<');
        return TextTable{joined(headings, figures)};
    }

    /// A row for each of the first groups.
    template <class Group, class Figures>
    [[nodiscard]] std::string groups(const std::vector<Group>& all, const Cells& headings,
                                     const Figures& figures) const {
        const std::size_t shown = std::min(all.size(), latencies_->rows_shown);
        if (shown == 0) return "";
        TextTable table = table_by_keys(headings);
        for (const Group& group : std::span{all}.first(shown)) table.add(joined(group.key, figures(group)));
        return '\n' + table.text(terminal_) + more_rows(all.size() - shown);
    }

private:
    const Latencies* latencies_;
    Terminal terminal_;
    TimeUnit unit_;
};

std::string set_aside_text(const SpansSetAside& aside, std::string_view where) {
    std::string text;
    if (aside.across_losses + aside.before_all_cpus != 0) {
        text += fmt::format("Set aside{}: {} across lost events, {} before every CPU has data\n", where,
                            grouped(aside.across_losses), grouped(aside.before_all_cpus));
    }
    if (aside.unpaired != 0) text += fmt::format("Starts with no end{}: {}\n", where, grouped(aside.unpaired));
    return text;
}

constexpr std::array kFigureNames{"count", "total", "min", "mean", "p50", "p99", "p99.9", "max"};

std::array<std::uint64_t, kFigureNames.size()> figures_of(const Latencies& latencies) {
    const auto& [p50, p99, p999] = latencies.percentiles;
    const Durations& all = latencies.all;
    return {all.count, all.total, all.least, all.mean(), p50, p99, p999, all.most};
}

Cells figure_cells(const Latencies& latencies, const LatencyWriter& writer) {
    Cells cells;
    for (const std::uint64_t figure : figures_of(latencies))
        cells.push_back(cells.empty() ? grouped(figure) : writer.length(latencies.all, figure));
    return cells;
}

std::string change_text(std::uint64_t before, std::uint64_t after) {
    if (before == 0 || after == 0) return before == after ? "" : "-";
    const double ratio = static_cast<double>(after) / static_cast<double>(before);
    return ratio < 10 ? fmt::format("{:+.1f}%", 100 * (ratio - 1)) : fmt::format("x{:.0f}", ratio);
}

/// Each side's bars are shares of its own spans, on one scale.
std::string histograms_text(const LatencyChange& change, const LatencyWriter& writer, const Terminal& terminal) {
    constexpr std::size_t kLabelWidth = 46;
    const std::array sides{&change.before, &change.after};
    const auto share = [&](std::size_t side, std::uint64_t count) {
        return count == 0 ? 0 : static_cast<double>(count) / static_cast<double>(sides[side]->all.count);
    };
    std::map<std::pair<std::uint64_t, std::uint64_t>, std::array<std::uint64_t, 2>> counts;
    double tallest = 0;
    for (std::size_t side = 0; side < sides.size(); ++side) {
        for (const auto& [from, below, count] : sides[side]->histogram) {
            counts[{from, below}][side] = count;
            tallest = std::max(tallest, share(side, count));
        }
    }
    const std::size_t width = bar_width(terminal, kLabelWidth) / 2;
    TextTable table{{"from", "below", "before", "<", "after", "<"}};
    for (const auto& [bounds, count] : counts) {
        table.add({writer.bound(bounds.first), writer.bound(bounds.second), grouped(count[0]),
                   bar(share(0, count[0]) / tallest, width), grouped(count[1]),
                   bar(share(1, count[1]) / tallest, width)});
    }
    return '\n' + table.text(terminal);
}

}  // namespace

std::string to_text(const Latencies& latencies, const Terminal& terminal) {
    const LatencyWriter writer{latencies, terminal};
    std::string text = writer.heading() + set_aside_text(latencies.set_aside, "");
    if (latencies.all.count == 0) return text + "No span is selected.\n";

    TextTable summary{{kFigureNames.begin(), kFigureNames.end()}};
    summary.add(figure_cells(latencies, writer));
    std::vector<HistogramBar> bars;
    for (const auto& [from, below, count] : latencies.histogram)
        bars.push_back({writer.bound(from), writer.bound(below), count});
    text += '\n' + summary.text(terminal) + '\n' + histogram_text(bars, "below", terminal);
    text += writer.groups(latencies.groups, {"count", "total", "mean", "max"}, [&](const Latencies::Group& group) {
        const Durations& own = group.durations;
        return Cells{grouped(own.count), writer.length(own.total), writer.length(own.mean()), writer.length(own.most)};
    });
    if (!latencies.worst.empty()) text += '\n' + bold(terminal, "Worst cases") + '\n';
    for (const Latencies::Case& worst : latencies.worst) text += case_text(worst, latencies);
    return text;
}

std::string to_text(const LatencyChange& change, const Terminal& terminal) {
    const LatencyWriter writer{change.after, terminal};
    std::string text = writer.heading() + set_aside_text(change.before.set_aside, " before") +
                       set_aside_text(change.after.set_aside, " after");
    if (change.groups.empty()) return text + "No span is selected.\n";

    const Cells before = figure_cells(change.before, writer);
    const Cells after = figure_cells(change.after, writer);
    TextTable summary{{"<", "before", "after", "change"}};
    for (std::size_t i = 0; i < kFigureNames.size(); ++i)
        summary.add({kFigureNames[i], before[i], after[i],
                     change_text(figures_of(change.before)[i], figures_of(change.after)[i])});
    text += '\n' + summary.text(terminal) + histograms_text(change, writer, terminal);

    const bool is_a_delay = facts_of(change.after.kind).is_a_delay;
    const Cells headings{"count", "→ after", "mean", "→ after", is_a_delay ? "max" : "total", "→ after", "change"};
    return text + writer.groups(change.groups, headings, [&](const LatencyChange::Group& group) {
        const auto& [key, one, other] = group;
        const auto cost = is_a_delay ? &Durations::most : &Durations::total;
        return Cells{grouped(one.count),
                     grouped(other.count),
                     writer.length(one, one.mean()),
                     writer.length(other, other.mean()),
                     writer.length(one, one.*cost),
                     writer.length(other, other.*cost),
                     change_text(one.*cost, other.*cost)};
    });
}

}  // namespace traceevt
