#include "spans/silences.hpp"

#include <algorithm>

namespace traceevt {
namespace {

constexpr std::uint64_t kPartsOfWait = 4;

}  // namespace

/// A wait that reaches back to a gap is at least as long as the time since, so few gaps stay.
void Silences::sweep(Cpu& cpu) {
    constexpr std::size_t kLeastBetweenSweeps = 256;
    std::erase_if(cpu.gaps, [&](const Gap& gap) { return (cpu.last - gap.end) / kPartsOfWait > gap.end - gap.start; });
    cpu.next_sweep = cpu.gaps.size() + kLeastBetweenSweeps;
}

void Silences::set_shortest_wait(std::uint64_t length) {
    shortest_ = length / kPartsOfWait;
}

void Silences::add(const WaitCauses::Queue& queue, std::uint64_t whole,
                   std::vector<WaitCauses::Silence>& silences) const {
    if (!queue.cpu) return;
    const auto add_gap = [&](std::uint64_t start, std::optional<std::uint64_t> end) {
        const std::uint64_t length =
            std::clamp(end.value_or(UINT64_MAX), queue.start, queue.end) - std::clamp(start, queue.start, queue.end);
        if (length != 0 && length > (whole - 1) / kPartsOfWait)
            silences.push_back({*queue.cpu, start == 0 ? std::nullopt : std::optional{start}, end, length});
    };
    if (*queue.cpu >= cpus_.size()) return add_gap(0, std::nullopt);
    for (const Gap& gap : cpus_[*queue.cpu].gaps) add_gap(gap.start, gap.end);
    add_gap(cpus_[*queue.cpu].last, std::nullopt);
}

}  // namespace traceevt
