#include <fmt/core.h>

#include "analysis/findings.hpp"
#include "input/counters.hpp"

namespace traceevt {
namespace {

class FaultFinder {
public:
    FaultFinder(const Capture& capture, Findings& findings) : counters_(counters_of(capture)), findings_(&findings) {}

    void see(std::span<const Reading> readings, bool is_round) {
        // A group that is read as one has one pair of times, which are its leader's.
        for (const Reading& reading : is_round ? readings : readings.first(1)) see_one(reading);
        if (is_round) compare_with_leaders(readings);
    }

private:
    void add(std::string_view kind, const Reading& reading, const std::string& message) {
        findings_->add(kind, [&] {
            return Finding{.message = message,
                           .cpu = reading.cpu,
                           .offset = reading.offset,
                           .time = reading.time,
                           .event = counters_[reading.event].name};
        });
    }

    void see_one(const Reading& reading) {
        const auto steps_back = [&](std::string_view kind, std::string_view what, auto before, auto now) {
            if (now && before && *before > *now)
                add(kind, reading, fmt::format("time {} steps back, from {} ns to {} ns", what, *before, *now));
        };
        steps_back("enabled_backwards", "enabled", reading.before.enabled, reading.now.enabled);
        steps_back("running_backwards", "running", reading.before.running, reading.now.running);
        if (reading.now.enabled && reading.now.running > reading.now.enabled) {
            add("running_exceeds_enabled", reading,
                fmt::format("time running, {} ns, exceeds time enabled, {} ns", reading.now.running.value_or(0),
                            *reading.now.enabled));
        }
    }

    /// perf reads one counter after the other while they run, so a member is ahead by the time between the reads.
    static std::uint64_t allowance(std::uint64_t leader_enabled) {
        return std::clamp(leader_enabled / 10, 100 * kMicrosecond, 50 * kMillisecond);
    }

    void compare_with_leaders(std::span<const Reading> readings) {
        std::map<std::pair<std::size_t, std::pair<std::uint64_t, std::uint64_t>>, std::uint64_t> enabled;
        std::set<std::size_t> enabled_somewhere;
        for (const Reading& reading : readings) {
            enabled[{reading.event, reading.place}] = reading.now.enabled.value_or(0);
            if (reading.now.enabled > 0U) enabled_somewhere.insert(reading.event);
        }
        for (const Reading& member : readings) {
            const std::size_t leader = counters_[member.event].leader.value_or(member.event);
            const auto found = enabled.find({leader, member.place});
            // A leader that counts on fewer CPUs than its members is missing on the others, or has zeros there.
            if (found == enabled.end() || (found->second == 0 && enabled_somewhere.contains(leader))) continue;
            const std::uint64_t own = member.now.enabled.value_or(0);
            if (own <= found->second || own - found->second <= allowance(found->second)) continue;
            add("member_outlasts_leader", member,
                fmt::format("it was enabled for {} ns, longer than its leader {}, which was for {} ns", own,
                            counters_[leader].name, found->second));
        }
    }

    std::vector<Counter> counters_;
    Findings* findings_;
};

}  // namespace

void find_counter_faults(const Plan& plan, Findings& findings) {
    FaultFinder finder{*plan.captures[0], findings};
    read_counters(*plan.captures[0], {.wants = std::bind_front(&Plan::wants, &plan),
                                      .on_readings = [&](std::span<const Reading> readings,
                                                         bool is_round) { finder.see(readings, is_round); },
                                      .on_sample = [](auto&&... /*sample*/) {},
                                      .on_damage = [](const Damage& /*found_with_the_samples*/) {}});
}

}  // namespace traceevt
