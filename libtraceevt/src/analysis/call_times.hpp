#pragma once

#include <traceevt/stats.hpp>
#include <unordered_map>

#include "spans/span_picker.hpp"
#include "stream/environments.hpp"
#include "stream/graph_fields.hpp"

namespace traceevt {

/// Time by function and by stack, from function graph records; and weight by stack, from perf's call chains.
class CallTimes {
public:
    /// It is given all graph records of `plan`. `selection` picks among the calls.
    CallTimes(const Plan& plan, const Plan& selection, bool keeps_stacks);

    [[nodiscard]] bool is_graph(std::uint16_t type) const { return graph_.is_graph(type); }
    void see_graph(const Record& record);
    void see_call_chain(const SamplePart& sample);
    /// After a loss no open call has all its callees.
    void see_loss() { ++generation_; }

    /// By self time, longest first.
    [[nodiscard]] std::vector<Stats::Function> functions(Environments& environments) const;
    /// From `outer;inner` to its weight.
    [[nodiscard]] std::map<std::string, std::uint64_t> stacks(Environments& environments) const;

private:
    struct Frame {
        /// 0 if the entry was not seen.
        std::uint64_t function = 0;
        std::uint64_t callees = 0;
        std::uint64_t generation = 0;
        std::uint32_t node = 0;
        FilterMatch match;
    };
    struct StackNode {
        std::uint32_t parent = 0;
        std::uint64_t function = 0;
        std::uint64_t weight = 0;
        std::uint32_t boot = 0;
    };
    struct PairHash {
        std::size_t operator()(const std::pair<std::uint32_t, std::uint64_t>& key) const {
            return key.first * 0x9e3779b97f4a7c15 + key.second;
        }
    };
    using Stack = std::vector<Frame>;

    Stack& stack_of(const Record& record);
    std::uint32_t child(std::uint32_t parent, std::uint64_t function);
    /// Each boot has a root of its own among the nodes, at its index.
    [[nodiscard]] bool is_root(std::size_t node) const { return node < plan_->boots.size(); }

    const Plan* plan_;
    SpanPicker picker_;
    GraphFields graph_;
    bool keeps_stacks_;
    std::uint64_t generation_ = 0;
    std::unordered_map<std::uint64_t, Stack> stacks_;
    /// The stack that each lane used last, and its key.
    std::vector<std::pair<std::uint64_t, Stack*>> recent_;
    /// By boot and address.
    std::vector<std::unordered_map<std::uint64_t, Stats::Function>> times_;
    std::vector<StackNode> nodes_;
    std::unordered_map<std::pair<std::uint32_t, std::uint64_t>, std::uint32_t, PairHash> children_;
};

}  // namespace traceevt
