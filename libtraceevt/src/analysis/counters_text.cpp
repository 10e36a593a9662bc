#include <fmt/core.h>

#include <algorithm>
#include <traceevt/counters.hpp>

#include "base/text_table.hpp"
#include "base/time_text.hpp"

namespace traceevt {
namespace {

std::vector<std::string> counter_row(std::string first, std::string second, const CounterSum& sum) {
    const auto number = [](std::optional<std::uint64_t> value) { return value ? grouped(*value) : "?"; };
    const auto time = [](std::optional<std::uint64_t> value) {
        return value ? short_duration(*value, TimeUnit::Nanoseconds) : "?";
    };
    const std::optional<double> share = sum.share;
    return {std::move(first),       std::move(second),      number(sum.value),
            time(sum.time_enabled), time(sum.time_running), share ? fmt::format("{:.2f}%", 100 * *share) : "?",
            number(sum.scaled),     grouped(sum.samples)};
}

/// Leaves out the columns that say nothing for this file.
class CounterTable {
public:
    CounterTable(const Counters& counters, const std::string& first) {
        const auto any = [&](const auto& test) {
            return std::ranges::any_of(counters.events, test, &Counters::Event::total);
        };
        const bool times = any([](const CounterSum& sum) { return sum.time_enabled || sum.time_running; });
        shown_ = {!first.empty(), true,  true,  times,
                  times,          times, times, any([](const CounterSum& sum) { return sum.samples != 0; })};
        table_ = TextTable{kept({first, "event<", "value", "enabled", "running", "counted", "scaled", "samples"})};
    }
    void add(std::vector<std::string> cells) { table_.add(kept(std::move(cells))); }
    /// Counters' names often differ only at their ends, so they are never cut.
    [[nodiscard]] std::string text(const Terminal& terminal) const {
        return table_.is_empty() ? "" : table_.text({SIZE_MAX, terminal.has_colour});
    }

private:
    [[nodiscard]] std::vector<std::string> kept(std::vector<std::string> cells) const {
        std::vector<std::string> result;
        for (std::size_t i = 0; i < cells.size(); ++i) {
            if (shown_[i]) result.push_back(std::move(cells[i]));
        }
        return result;
    }

    std::vector<bool> shown_;
    TextTable table_{std::vector<std::string>{}};
};

std::string counter_label(const Counters& counters, std::size_t index) {
    const auto leader_of = [&](std::size_t i) {
        return i < counters.events.size() ? counters.events[i].leader : std::nullopt;
    };
    const std::optional<std::size_t> leader = leader_of(index);
    const std::string& name = counters.events[index].name;
    if (!leader || (*leader == index && leader_of(index + 1) != leader)) return name;
    return (*leader == index ? "┌ " : leader_of(index + 1) == leader ? "│ " : "└ ") + name;
}

template <class Key, class Label>
std::string breakdown(const Counters& counters, std::map<Key, CounterSum> Counters::Event::* parts,
                      const std::string& heading, const Label& label, const Terminal& terminal) {
    std::multimap<Key, std::vector<std::string>> rows;
    for (std::size_t i = 0; i < counters.events.size(); ++i) {
        for (const auto& [key, sum] : counters.events[i].*parts)
            rows.emplace(key, counter_row(label(key), counter_label(counters, i), sum));
    }
    if (rows.empty() || (heading != "CPU" && rows.begin()->first == rows.rbegin()->first)) return "";
    CounterTable table{counters, heading};
    for (auto& entry : rows) table.add(std::move(entry.second));
    return '\n' + table.text(terminal);
}

}  // namespace

std::string to_text(const Counters& counters, const Terminal& terminal) {
    CounterTable totals{counters, ""};
    for (std::size_t i = 0; i < counters.events.size(); ++i)
        totals.add(counter_row("", counter_label(counters, i), counters.events[i].total));
    const auto end_time = [](std::uint64_t time) {
        return fmt::format("{}.{:03}", time / kSecond, time % kSecond / kMillisecond);
    };
    return totals.text(terminal) +
           breakdown(
               counters, &Counters::Event::by_cpu, "CPU", [](std::uint32_t cpu) { return std::to_string(cpu); },
               terminal) +
           breakdown(counters, &Counters::Event::by_interval, "until", end_time, terminal);
}

}  // namespace traceevt
