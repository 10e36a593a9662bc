#include "spans/cpu_history.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/limits.hpp"

namespace traceevt {

void CpuHistory::see_switch(std::uint32_t cpu, std::uint64_t time, std::int32_t previous, Comm previous_name,
                            std::int32_t next, Comm next_name) {
    if (cpu >= cpus_.size()) cpus_.resize(cpu + 1);
    Cpu& own = cpus_[cpu];
    if (!own.switches.empty()) time = std::max(time, own.switches.back().time);
    own.switches.push_back({time, previous, previous_name});
    own.current = next;
    own.current_name = next_name;
    ++size_;
}

std::uint64_t CpuHistory::add_turns(std::uint32_t cpu, std::uint64_t from, std::uint64_t to,
                                    std::vector<Turn>& turns) const {
    if (cpu >= cpus_.size() || !cpus_[cpu].current) return to - from;
    const Cpu& own = cpus_[cpu];
    std::unordered_map<std::int32_t, std::size_t> places;
    for (std::size_t i = 0; i < turns.size(); ++i) {
        if (turns[i].cpu == cpu) places[turns[i].pid] = i;
    }
    std::uint64_t now = std::clamp(own.known_from, from, to);
    const std::uint64_t unknown = now - from;
    const auto add = [&](std::int32_t pid, Comm name, std::uint64_t end) {
        if (end == now) return;
        const auto [place, added] = places.try_emplace(pid, turns.size());
        if (added) turns.push_back({cpu, pid, name});
        turns[place->second].length += end - std::exchange(now, end);
    };
    for (auto next = std::ranges::upper_bound(own.switches, now, {}, &Switch::time);
         next != own.switches.end() && now < to; ++next) {
        add(next->previous, next->previous_name, std::min(next->time, to));
    }
    add(*own.current, own.current_name, to);
    return unknown;
}

void CpuHistory::forget_oldest(Cpu& cpu) {
    cpu.known_from = cpu.switches.front().time;
    cpu.switches.pop_front();
    --size_;
}

void CpuHistory::forget_before(std::uint64_t time) {
    for (Cpu& cpu : cpus_) {
        while (!cpu.switches.empty() && cpu.switches.front().time <= time) forget_oldest(cpu);
    }
    if (size_ <= limits::kSwitchesKept) return;
    for (Cpu& cpu : cpus_) {
        for (std::size_t count = cpu.switches.size() / 2; count > 0; --count) forget_oldest(cpu);
    }
}

}  // namespace traceevt
