#include "analysis/stack_tree.hpp"

#include <traceevt/text.hpp>

#include "base/mixed_key.hpp"
#include "spans/call_stacks.hpp"

namespace traceevt {

StackTree::StackTree(const Plan& plan) : roots_(plan.boots.size()) {
    for (std::uint32_t boot = 0; boot < roots_; ++boot) nodes_.push_back({.boot = boot});
}

std::uint32_t& StackTree::slot_for(std::uint32_t parent, std::uint64_t function) {
    for (auto at = static_cast<std::size_t>(mixed_key(mixed_key(function, parent), 0));; ++at) {
        std::uint32_t& slot = slots_[at & (slots_.size() - 1)];
        if (slot == 0 || (nodes_[slot].parent == parent && nodes_[slot].function == function)) return slot;
    }
}

std::uint32_t StackTree::child(std::uint32_t parent, std::uint64_t function) {
    std::uint32_t& slot = slot_for(parent, function);
    if (slot != 0) return slot;
    const auto added = slot = static_cast<std::uint32_t>(nodes_.size());
    nodes_.push_back({parent, nodes_[parent].boot, function});
    if (2 * nodes_.size() > slots_.size()) {
        slots_.assign(2 * slots_.size(), 0);
        for (auto i = static_cast<std::uint32_t>(roots_); i <= added; ++i)
            slot_for(nodes_[i].parent, nodes_[i].function) = i;
    }
    return added;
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
