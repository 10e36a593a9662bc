#pragma once

#include <map>

#include "stream/environments.hpp"

namespace traceevt {

/// Weight by stack. Each boot has a root of its own, whose number is that of the boot.
class StackTree {
public:
    explicit StackTree(const Plan& plan);

    std::uint32_t child(std::uint32_t parent, std::uint64_t function);
    void add(std::uint32_t node, std::uint64_t weight) { nodes_[node].weight += weight; }
    /// The innermost frame comes first.
    void add_stack(std::uint32_t boot, std::span<const std::uint64_t> frames, std::uint64_t weight);

    /// From `outer;inner` to its weight.
    [[nodiscard]] std::map<std::string, std::uint64_t> folded(Environments& environments) const;

private:
    struct Node {
        std::uint32_t parent = 0;
        std::uint32_t boot = 0;
        std::uint64_t function = 0;
        std::uint64_t weight = 0;
    };

    std::uint32_t& slot_for(std::uint32_t parent, std::uint64_t function);

    std::size_t roots_;
    std::vector<Node> nodes_;
    /// Open addressing, with 0 for a free slot. A large graph has a million nodes, and a map of its own would miss the
    /// cache three times for each.
    std::vector<std::uint32_t> slots_ = std::vector<std::uint32_t>(1U << 10);
};

}  // namespace traceevt
