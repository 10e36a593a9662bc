#include "analysis/stack_tree.hpp"

#include <traceevt/text.hpp>

#include "spans/call_stacks.hpp"

namespace traceevt {

StackTree::StackTree(const Plan& plan) : roots_(plan.boots.size()) {
    for (std::uint32_t boot = 0; boot < roots_; ++boot) nodes_.push_back({.boot = boot});
}

std::uint32_t StackTree::child(std::uint32_t parent, std::uint64_t function) {
    const auto [entry, added] = children_.try_emplace({parent, function}, nodes_.size());
    if (added) nodes_.push_back({parent, nodes_[parent].boot, function});
    return entry->second;
}

void StackTree::add_stack(std::uint32_t boot, std::span<const std::uint64_t> frames, std::uint64_t weight) {
    std::uint32_t node = boot;
    for (std::size_t i = frames.size(); i-- > 0;) node = child(node, frames[i]);
    add(node, weight);
}

std::map<std::string, std::uint64_t> StackTree::folded(Environments& environments) const {
    std::vector<std::string> paths(nodes_.size());
    std::map<std::string, std::uint64_t> weights;
    for (std::size_t i = roots_; i < nodes_.size(); ++i) {
        const Node& node = nodes_[i];
        paths[i] = (node.parent < roots_ ? "" : paths[node.parent] + ';') +
                   printable(function_name(node.function, environments.of(node.boot)));
        if (node.weight != 0) weights[paths[i]] += node.weight;
    }
    return weights;
}

}  // namespace traceevt
