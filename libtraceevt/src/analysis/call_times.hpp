#pragma once

#include <traceevt/latency.hpp>
#include <traceevt/stats.hpp>

#include "analysis/stack_tree.hpp"
#include "spans/call_stacks.hpp"

namespace traceevt {

/// Time by function and by stack, from function graph records.
class CallTimes {
public:
    /// It is given all graph records of `plan`. `selection` picks among the calls.
    CallTimes(const Plan& plan, const Plan& selection, bool keeps_stacks);

    [[nodiscard]] bool is_graph(std::uint16_t type) const { return stacks_.graph().is_graph(type); }
    void see_graph(const Record& record);
    void see_loss() { stacks_.see_loss(); }

    /// By self time, longest first.
    [[nodiscard]] std::vector<Stats::Function> functions(Environments& environments);
    [[nodiscard]] const StackTree& tree() const { return tree_; }

private:
    struct Times {
        Durations calls;
        std::uint64_t total = 0;
        std::uint64_t self = 0;
    };

    /// A frame's mark is its node in the tree.
    std::uint32_t node_of(std::span<CallStacks::Frame> frames, std::uint32_t boot);

    const Plan* plan_;
    SpanPicker picker_;
    CallStacks stacks_;
    bool keeps_stacks_;
    /// By boot and address.
    std::vector<CachedMap<Times>> times_;
    StackTree tree_;
};

}  // namespace traceevt
