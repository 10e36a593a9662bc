#pragma once

#include <unordered_map>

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
    struct PairHash {
        std::size_t operator()(const std::pair<std::uint32_t, std::uint64_t>& key) const {
            return static_cast<std::size_t>(key.first * 0x9e3779b97f4a7c15 + key.second);
        }
    };

    std::size_t roots_;
    std::vector<Node> nodes_;
    std::unordered_map<std::pair<std::uint32_t, std::uint64_t>, std::uint32_t, PairHash> children_;
};

}  // namespace traceevt
