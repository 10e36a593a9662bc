#include <fmt/core.h>

#include <traceevt/counters.hpp>

#include "base/limits.hpp"
#include "input/counters.hpp"
#include "stream/job.hpp"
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

/// A CounterSum while it is gathered.
class RunningSum {
public:
    void add(const Reading& reading) {
        add_reading(read_ ? *read_ : read_.emplace(), reading);
        add_reading(places_[reading.place], reading);
    }
    void add_sample(std::optional<std::uint64_t> period) {
        ++samples_;
        periods_ = periods_ && period ? std::optional{*periods_ + *period} : std::nullopt;
    }

    [[nodiscard]] CounterSum result() const {
        CounterSum sum{.samples = samples_, .period_sum = samples_ != 0 ? periods_ : std::nullopt};
        sum.value = sum.period_sum;
        if (!read_) return sum;
        const auto [value, enabled, running] = *read_;
        sum.value = value;
        sum.was_read = true;
        sum.time_enabled = enabled;
        sum.time_running = running;
        if (!enabled || !running) return sum;
        if (*enabled != 0) sum.share = static_cast<double>(*running) / static_cast<double>(*enabled);
        if (*running != 0) sum.scaled = scaled();
        return sum;
    }

private:
    [[nodiscard]] std::uint64_t scaled() const {
        UInt128 sum = 0;
        for (const auto& [place, counted] : places_) {
            const std::uint64_t running = counted.running.value_or(0);
            sum += running == 0
                       ? counted.value
                       : std::min<UInt128>(UInt128{counted.value} * counted.enabled.value_or(0) / running, UINT64_MAX);
        }
        return static_cast<std::uint64_t>(std::min<UInt128>(sum, UINT64_MAX));
    }

    std::optional<Counted> read_;
    /// The same for each counter in the kernel, since each was scheduled on its own.
    std::map<std::pair<std::uint64_t, std::uint64_t>, Counted> places_;
    std::uint64_t samples_ = 0;
    /// Nothing if a sample's period is not known.
    std::optional<std::uint64_t> periods_ = 0;
};

struct RunningSums {
    RunningSum total;
    std::map<std::uint32_t, RunningSum> by_cpu;
    std::map<std::uint64_t, RunningSum> by_interval;

    [[nodiscard]] Counters::Event result(const Counter& counter) const {
        Counters::Event event{counter.name, counter.leader, counter.group, total.result()};
        for (const auto& [cpu, sum] : by_cpu) event.by_cpu[cpu] = sum.result();
        for (const auto& [end, sum] : by_interval) event.by_interval[end] = sum.result();
        return event;
    }
};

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

}  // namespace

Counters counters(const Trace& trace, const Selection& selection, const CounterOptions& options) {
    Job job{trace, selection};
    const Capture& capture = job.capture();
    const std::vector<Counter> opened = counters_of(capture);
    if (opened.empty())
        throw Error(capture.name, std::nullopt, "counters are in perf.data files, and this is an ftrace recording",
                    Error::Kind::Request);
    std::vector<RunningSums> sums(opened.size());
    const std::uint64_t interval = options.interval != 0 ? options.interval : round_interval(job.plan());
    std::size_t intervals = 0;
    const auto update = [&](std::size_t index, std::optional<std::uint32_t> cpu, std::optional<std::uint64_t> time,
                            bool is_round, const auto& change) {
        RunningSums& event = sums[index];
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
            update(reading.event, reading.cpu, reading.time, is_round, [&](RunningSum& sum) { sum.add(reading); });
    };
    const auto on_sample = [&](std::size_t event, auto cpu, auto time, std::optional<std::uint64_t> period) {
        update(event, cpu, time, false, [&](RunningSum& sum) { sum.add_sample(period); });
    };
    read_counters(capture, {std::bind_front(&Plan::wants, &job.plan()), on_readings, on_sample, job.run().on_damage});
    job.finish();
    Counters result;
    for (std::size_t i = 0; i < opened.size(); ++i)
        result.events.push_back(std::exchange(sums[i], {}).result(opened[i]));
    return result;
}

}  // namespace traceevt
