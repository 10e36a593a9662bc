#include "analysis/call_times.hpp"

#include <fmt/core.h>

#include "base/escape.hpp"
#include "stream/sample.hpp"

namespace traceevt {
namespace {

std::string function_name(std::uint64_t function, const Environment& environment) {
    const std::optional<Symbol> symbol = environment.symbol(function);
    return symbol ? std::string{symbol->name} : function == 0 ? "?" : fmt::format("{:#x}", function);
}

}  // namespace

CallTimes::CallTimes(const Plan& plan, const Plan& selection, bool keeps_stacks)
    : plan_(&plan),
      picker_(selection, 0),
      graph_(plan.captures[0]->catalog),
      keeps_stacks_(keeps_stacks),
      recent_(plan.lanes.size()),
      times_(plan.boots.size()) {
    for (std::uint32_t boot = 0; boot < plan.boots.size(); ++boot) nodes_.push_back({.boot = boot});
}

CallTimes::Stack& CallTimes::stack_of(const Record& record) {
    const Lane& lane = plan_->lanes[record.lane];
    const auto pid = static_cast<std::uint32_t>(pid_of(record, lane));
    // Each CPU has an idle task of its own, and all have pid 0.
    const std::uint64_t key = pid == 0 ? std::uint64_t{record.lane} << 32 : std::uint64_t{lane.group} << 32 | pid;
    auto& [recent_key, stack] = recent_[record.lane];
    if (stack == nullptr || recent_key != key) stack = &stacks_[key];
    recent_key = key;
    return *stack;
}

std::uint32_t CallTimes::child(std::uint32_t parent, std::uint64_t function) {
    if (!keeps_stacks_) return 0;
    const auto [entry, added] = children_.try_emplace({parent, function}, nodes_.size());
    if (added) nodes_.push_back({parent, function, 0, nodes_[parent].boot});
    return entry->second;
}

void CallTimes::see_graph(const Record& record) {
    const GraphFields::Kind* entry = graph_.entry(record);
    const GraphFields::Kind* kind = entry != nullptr ? entry : graph_.exit(record);
    if (kind == nullptr) return;
    const std::size_t depth = graph_.depth(*kind, record.data);
    const std::uint64_t function = graph_.read(kind->function, record.data);
    const Lane& lane = plan_->lanes[record.lane];
    Stack& stack = stack_of(record);
    if (!stack.empty() && stack.back().generation != generation_) stack.clear();
    const Frame own = depth < stack.size() ? stack[depth] : Frame{};
    const auto inside = [&](std::uint64_t callee) {
        return child(stack.empty() ? lane.boot : stack.back().node, callee);
    };
    if (stack.size() < depth) {
        // Callers that were entered before the trace began show as one unknown frame.
        stack.resize(depth, {.generation = generation_,
                             .node = !stack.empty() && stack.back().function == 0 ? stack.back().node : inside(0)});
    }
    stack.resize(depth);
    FilterMatch match = picker_.match(record, lane);
    if (entry != nullptr) return stack.push_back({function, 0, generation_, inside(function), match});

    const std::uint64_t duration = graph_.duration(record.data);
    if (!stack.empty()) stack.back().callees += duration;
    if (own.function == function) match.add(own.match);
    const Candidate task = candidate_of(record, lane);
    if (!picker_.picks(match, task.pid, task.task, lane.cpu)) return;
    Stats::Function& time = times_[lane.boot][function];
    ++time.calls;
    if (std::ranges::find(stack, function, &Frame::function) == stack.end()) time.total += duration;
    if (own.function != function) return;
    time.self += duration - std::min(duration, own.callees);
    nodes_[own.node].weight += duration - std::min(duration, own.callees);
}

void CallTimes::see_call_chain(const SamplePart& sample) {
    const std::span<const std::uint64_t> chain = sample.call_chain();
    std::uint32_t node = 0;
    std::for_each(chain.rbegin(), chain.rend(), [&](std::uint64_t address) { node = child(node, address); });
    nodes_[node].weight += sample.period;
}

std::vector<Stats::Function> CallTimes::functions(Environments& environments) const {
    std::vector<Stats::Function> functions;
    for (std::size_t boot = 0; boot < times_.size(); ++boot) {
        for (const auto& [address, time] : times_[boot])
            functions.push_back({function_name(address, environments.of(boot)), time.calls, time.total, time.self});
    }
    std::ranges::sort(functions, [](const auto& a, const auto& b) {
        return std::tie(b.self, a.name, b.total) < std::tie(a.self, b.name, a.total);
    });
    return functions;
}

std::map<std::string, std::uint64_t> CallTimes::stacks(Environments& environments) const {
    std::vector<std::string> paths(nodes_.size());
    std::map<std::string, std::uint64_t> weights;
    for (std::size_t i = plan_->boots.size(); i < nodes_.size(); ++i) {
        const StackNode& node = nodes_[i];
        paths[i] = (is_root(node.parent) ? "" : paths[node.parent] + ';') +
                   printable(function_name(node.function, environments.of(node.boot)));
        if (node.weight != 0) weights[paths[i]] += node.weight;
    }
    return weights;
}

}  // namespace traceevt
