#include "analysis/call_times.hpp"

namespace traceevt {

CallTimes::CallTimes(const Plan& plan, const Plan& selection, bool keeps_stacks)
    : plan_(&plan),
      picker_(selection, 0),
      stacks_(plan, picker_),
      keeps_stacks_(keeps_stacks),
      times_(plan.boots.size()),
      tree_(plan) {}

std::uint32_t CallTimes::node_of(std::span<CallStacks::Frame> frames, std::uint32_t boot) {
    std::size_t known = frames.size();
    while (known != 0 && frames[known - 1].mark == 0) --known;
    std::uint32_t node = known == 0 ? boot : frames[known - 1].mark;
    for (std::size_t i = known; i < frames.size(); ++i) {
        // Callers that were entered before the trace began show as one unknown frame.
        const bool repeats_unknown = i != 0 && frames[i].function == 0 && frames[i - 1].function == 0;
        if (!repeats_unknown) node = tree_.child(node, frames[i].function);
        frames[i].mark = node;
    }
    return node;
}

void CallTimes::see_graph(const Record& record) {
    const Lane& lane = plan_->lanes[record.lane];
    CallStacks::Step step;
    if (!stacks_.see(record, lane, step, [](const auto& /*frame*/, const auto& /*stack*/) {}) || step.is_entry) return;
    const Candidate task = candidate_of(record, lane);
    if (!picker_.picks(step.match, task.pid, task.task, lane.cpu)) return;
    Times& times = times_[lane.boot][step.function];
    times.calls.add(step.duration);
    const std::span<CallStacks::Frame> callers = step.stack->open();
    if (std::ranges::find(callers, step.function, &CallStacks::Frame::function) == callers.end())
        times.total += step.duration;
    if (step.entry == nullptr) return;
    times.self += step.self();
    if (keeps_stacks_) tree_.add(node_of({callers.data(), step.depth + 1}, lane.boot), step.self());
}

std::vector<Stats::Function> CallTimes::functions(Environments& environments) {
    std::vector<Stats::Function> functions;
    for (std::size_t boot = 0; boot < times_.size(); ++boot) {
        for (const auto& [address, times] : times_[boot]) {
            functions.push_back({function_name(address, environments.of(boot)), times.calls.count, times.total,
                                 times.self, times.calls.mean(), times.calls.most});
        }
    }
    std::ranges::sort(functions, [](const auto& a, const auto& b) {
        return std::tie(b.self, a.name, b.total) < std::tie(a.self, b.name, a.total);
    });
    return functions;
}

}  // namespace traceevt
