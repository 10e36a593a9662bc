#include "analysis/counters.hpp"

#include <fmt/core.h>

#include "base/limits.hpp"
#include "stream/survey.hpp"

namespace traceevt {
namespace {

/// Differences wrap, so that a total is the last reading even if one stepped back.
void add_reading(Counted& read, const Reading& reading) {
    const auto grow = [](std::optional<std::uint64_t>& total, auto now, auto before) {
        if (now) total = total.value_or(0) + *now - before.value_or(0);
    };
    read.value += reading.now.value - reading.before.value;
    grow(read.enabled, reading.now.enabled, reading.before.enabled);
    grow(read.running, reading.now.running, reading.before.running);
}

/// 1, 2 or 5 times a power of ten.
std::uint64_t round_interval(const Plan& plan) {
    const std::optional<TimeSpan> span = time_span(plan);
    const std::uint64_t least = span ? (span->last - span->first) / 10 : kSecond;
    for (std::uint64_t power = kMillisecond;; power *= 10) {
        for (const std::uint64_t factor : {1U, 2U, 5U}) {
            if (factor * power >= least) return factor * power;
        }
    }
}

std::vector<std::string> counter_row(std::string first, std::string second, const CounterSum& sum) {
    const auto number = [](std::optional<std::uint64_t> value) { return value ? grouped(*value) : "?"; };
    const auto time = [](std::optional<std::uint64_t> value) {
        return value ? short_duration(*value, TimeUnit::Nanoseconds) : "?";
    };
    const Counted read = sum.read.value_or(Counted{});
    const std::optional<double> share = sum.share();
    return {std::move(first),     std::move(second),   number(sum.value()),
            time(read.enabled),   time(read.running),  share ? fmt::format("{:.2f}%", 100 * *share) : "?",
            number(sum.scaled()), grouped(sum.samples)};
}

/// Leaves out the columns that say nothing for this file.
class CounterTable {
public:
    CounterTable(const Counters& counters, const std::string& first) {
        const auto any = [&](const auto& test) {
            return std::ranges::any_of(counters.events, test, &Counters::Event::total);
        };
        const bool times =
            any([](const CounterSum& sum) { return sum.read && (sum.read->enabled || sum.read->running); });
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
        return i < counters.events.size() ? counters.events[i].description->leader : std::nullopt;
    };
    const std::optional<std::size_t> leader = leader_of(index);
    const std::string& name = counters.events[index].description->name;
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

std::optional<std::uint64_t> CounterSum::value() const {
    return read ? read->value : samples != 0 ? periods : std::nullopt;
}

std::optional<double> CounterSum::share() const {
    if (!read || !read->running || read->enabled.value_or(0) == 0) return std::nullopt;
    return static_cast<double>(*read->running) / static_cast<double>(read->enabled.value_or(0));
}

std::optional<std::uint64_t> CounterSum::scaled() const {
    if (!read || !read->enabled || read->running.value_or(0) == 0) return std::nullopt;
    UInt128 sum = 0;
    for (const auto& [place, counted] : places) {
        const std::uint64_t running = counted.running.value_or(0);
        sum += running == 0
                   ? counted.value
                   : std::min<UInt128>(UInt128{counted.value} * counted.enabled.value_or(0) / running, UINT64_MAX);
    }
    return static_cast<std::uint64_t>(std::min<UInt128>(sum, UINT64_MAX));
}

Counters sum_counters(const Plan& plan, std::uint64_t interval, const RunOptions& run) {
    const Capture& capture = *plan.captures[0];
    if (!capture.perf)
        throw Error(capture.name, std::nullopt, "counters are in perf.data files, and this is an ftrace recording");
    Counters counters;
    for (const PerfEvent& event : capture.perf->events) counters.events.push_back({&event});
    if (interval == 0) interval = round_interval(plan);
    std::size_t intervals = 0;
    const auto update = [&](std::size_t index, std::optional<std::uint32_t> cpu, std::optional<std::uint64_t> time,
                            bool is_round, const auto& change) {
        Counters::Event& event = counters.events[index];
        change(event.total);
        if (cpu) change(event.by_cpu[*cpu]);
        if (!time) return;
        const auto [entry, added] =
            event.by_interval.try_emplace(is_round ? *time : *time - *time % interval + interval);
        change(entry->second);
        if (added && ++intervals > limits::kCounterIntervals) {
            throw Error(fmt::format(
                "there are more than the limit of {} intervals over all events; use --interval, --from or --to",
                limits::kCounterIntervals));
        }
    };
    const auto on_readings = [&](std::span<const Reading> readings, bool is_round) {
        for (const Reading& reading : readings)
            update(reading.event, reading.cpu, reading.time, is_round, [&](CounterSum& sum) {
                add_reading(sum.read ? *sum.read : sum.read.emplace(), reading);
                add_reading(sum.places[reading.place], reading);
            });
    };
    const auto on_sample = [&](std::size_t event, auto cpu, auto time, std::optional<std::uint64_t> period) {
        update(event, cpu, time, false, [&](CounterSum& sum) {
            ++sum.samples;
            sum.periods = sum.periods && period ? std::optional{*sum.periods + *period} : std::nullopt;
        });
    };
    read_counters(plan, {on_readings, on_sample, run.on_damage});
    return counters;
}

std::string counters_text(const Counters& counters, const Terminal& terminal) {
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
