#include "spans/cpu_history.hpp"

#include <unordered_map>

#include "base/limits.hpp"

namespace traceevt {

CpuHistory::Cpu& CpuHistory::cpu_numbered(std::uint32_t cpu) {
    if (cpu >= cpus_.size()) cpus_.resize(cpu + 1);
    return cpus_[cpu];
}

void CpuHistory::see_switch(std::uint32_t cpu, const SchedulerEvent& event) {
    Cpu& own = cpu_numbered(cpu);
    own.switches.push_back(
        {std::max(event.time(), own.switches.empty() ? 0 : own.switches.back().time), event.previous});
    own.current = event.task;
    ++size_;
}

void CpuHistory::see_interrupt(std::uint32_t cpu, const HandlerRun& run) {
    Cpu& own = cpu_numbered(cpu);
    if (!own.interrupts.empty() && run.start < own.interrupts.back().end) return;
    own.interrupts.push_back(run);
    ++size_;
}

void CpuHistory::fill(WaitCauses::Queue& queue, const std::optional<HandlerRun>& open) const {
    queue.unknown = queue.end - queue.start;
    if (!queue.cpu || *queue.cpu >= cpus_.size() || !cpus_[*queue.cpu].current) return;
    const Cpu& own = cpus_[*queue.cpu];
    std::uint64_t now = std::clamp(own.known_from, queue.start, queue.end);
    queue.unknown = now - queue.start;

    // Takes what a stretch has of the time up to `end`.
    const auto take = [&](const HandlerRun& run, std::uint64_t end) {
        const std::uint64_t length = std::clamp(run.end, now, end) - std::clamp(run.start, now, end);
        (run.is_hard ? queue.hard_irq : queue.soft_irq) += length;
        return length;
    };
    auto interrupt = std::ranges::upper_bound(own.interrupts, now, {}, &HandlerRun::end);
    const bool takes_open =
        open && open->start <= open->end && (own.interrupts.empty() || open->start >= own.interrupts.back().end);
    std::unordered_map<std::int32_t, std::size_t> places;
    const auto add_turn = [&](const SchedulerEvent::Task& task, std::uint64_t end) {
        std::uint64_t length = end - now - (takes_open ? take(*open, end) : 0);
        for (; interrupt != own.interrupts.end() && interrupt->start < end; ++interrupt) {
            length -= take(*interrupt, end);
            if (interrupt->end > end) break;
        }
        const std::uint64_t whole = end - std::exchange(now, end);
        if (whole == 0) return;
        const auto [place, added] = places.try_emplace(task.pid, queue.turns.size());
        if (added) queue.turns.push_back({task.pid, unless_empty(task.name.view()), task.priority});
        queue.turns[place->second].length += length;
        queue.turns[place->second].interrupted += whole - length;
    };
    for (auto next = std::ranges::upper_bound(own.switches, now, {}, &Switch::time);
         next != own.switches.end() && now < queue.end; ++next) {
        add_turn(next->previous, std::min(next->time, queue.end));
    }
    add_turn(*own.current, queue.end);
    std::ranges::stable_sort(queue.turns, std::greater{}, &WaitCauses::Turn::length);
}

const SchedulerEvent::Task* CpuHistory::task_at(std::uint32_t cpu, std::uint64_t time) const {
    if (cpu >= cpus_.size() || !cpus_[cpu].current || time < cpus_[cpu].known_from) return nullptr;
    const Cpu& own = cpus_[cpu];
    const auto next = std::ranges::lower_bound(own.switches, time, {}, &Switch::time);
    return next == own.switches.end() ? &*own.current : &next->previous;
}

const CpuHistory::HandlerRun* CpuHistory::interrupt_at(std::uint32_t cpu, std::uint64_t time) const {
    if (cpu >= cpus_.size()) return nullptr;
    const std::deque<HandlerRun>& interrupts = cpus_[cpu].interrupts;
    const auto found = std::ranges::lower_bound(interrupts, time, {}, &HandlerRun::end);
    return found != interrupts.end() && found->start <= time ? &*found : nullptr;
}

void CpuHistory::forget_before(Cpu& cpu, std::uint64_t time) {
    for (; !cpu.switches.empty() && cpu.switches.front().time < time; --size_) {
        cpu.known_from = std::max(cpu.known_from, cpu.switches.front().time);
        cpu.switches.pop_front();
    }
    for (; !cpu.interrupts.empty() && cpu.interrupts.front().end < time; --size_) {
        cpu.known_from = std::max(cpu.known_from, cpu.interrupts.front().end);
        cpu.interrupts.pop_front();
    }
}

void CpuHistory::forget_before(std::uint64_t time) {
    for (Cpu& cpu : cpus_) forget_before(cpu, time);
    if (size_ <= limits::kSwitchesKept) return;
    for (Cpu& cpu : cpus_) {
        if (!cpu.switches.empty()) forget_before(cpu, cpu.switches[cpu.switches.size() / 2].time + 1);
        if (!cpu.interrupts.empty()) forget_before(cpu, cpu.interrupts[cpu.interrupts.size() / 2].end + 1);
    }
}

}  // namespace traceevt
