// The one model of a function graph: which calls each task has open.
#pragma once

#include "base/cached_map.hpp"
#include "spans/found_span.hpp"
#include "stream/environments.hpp"
#include "stream/graph_fields.hpp"

namespace traceevt {

/// Its symbol, or its address, or `?` for 0.
std::string function_name(std::uint64_t function, const Environment& environment);

class CallStacks {
public:
    struct Frame {
        /// 0 if the entry was not seen.
        std::uint64_t function = 0;
        std::uint64_t time = 0;
        /// The durations of the calls that it has made.
        std::uint64_t callees = 0;
        /// For the reader's own use. It starts as 0.
        std::uint32_t mark = 0;
        std::uint16_t lane = 0;
        FilterMatch match;
    };
    struct Stack {
        /// The first `depth` are open.
        std::vector<Frame> frames;
        std::size_t depth = 0;
        std::uint64_t generation = 0;
        /// Counts from 0, so that a reader can keep more for each.
        std::size_t index = 0;
        std::int32_t pid = 0;

        [[nodiscard]] std::span<Frame> open() { return {frames.data(), depth}; }
    };
    /// What a record did to its task's stack.
    struct Step {
        Stack* stack = nullptr;
        bool is_entry = false;
        /// How many callers it has. They are the stack's first frames.
        std::size_t depth = 0;
        std::uint64_t function = 0;

        // Of an exit.
        std::uint64_t duration = 0;
        /// Null if it was not seen.
        Frame* entry = nullptr;
        FilterMatch match;

        [[nodiscard]] std::uint64_t self() const { return duration - std::min(duration, entry->callees); }
    };

    CallStacks(const Plan& plan, SpanPicker& picker)
        : picker_(&picker), graph_(plan.captures[0]->catalog), recent_(plan.lanes.size()) {}

    [[nodiscard]] const GraphFields& graph() const { return graph_; }
    /// Calls `on_abandoned(frame, stack)` for each open call that the record shows to have ended unseen. False for a
    /// record that is no part of a graph.
    template <class OnAbandoned>
    [[gnu::always_inline]] bool see(const Record& record, const Lane& lane, Step& step,
                                    const OnAbandoned& on_abandoned) {
        const GraphFields::Kind* entry = graph_.entry(record);
        const GraphFields::Kind* kind = entry != nullptr ? entry : graph_.exit(record);
        if (kind == nullptr) return false;
        Stack& stack = stack_of(record, lane);
        step.stack = &stack;
        step.is_entry = entry != nullptr;
        step.depth = graph_.depth(*kind, record.data);
        step.function = graph_.read(kind->function, record.data);
        step.match = picker_->match(record, lane);
        if (step.depth > stack.depth || step.depth >= stack.frames.size()) [[unlikely]] {
            deepen(stack, step.depth);
        }
        Frame& own = stack.frames[step.depth];
        const bool has_entry = !step.is_entry && step.depth < stack.depth && own.function == step.function;
        for (; stack.depth > step.depth + (has_entry ? 1 : 0); --stack.depth) on_abandoned(stack.open().back(), stack);
        if (step.is_entry) {
            own = {step.function, record.time, 0, 0, record.lane, step.match};
            stack.depth = step.depth + 1;
            return true;
        }
        stack.depth = step.depth;
        step.duration = graph_.duration(record.data);
        step.entry = has_entry ? &own : nullptr;
        if (has_entry) step.match.add(own.match);
        if (step.depth != 0) stack.frames[step.depth - 1].callees += step.duration;
        return true;
    }
    /// After a loss no open call has all its callees.
    void see_loss() { ++generation_; }

    /// Calls `visit(stack)` for each that no loss has spoilt.
    template <class Visit>
    void for_each_stack(const Visit& visit) {
        for (auto& [key, stack] : stacks_) {
            if (stack.generation == generation_) visit(stack);
        }
    }

private:
    [[gnu::always_inline]] Stack& stack_of(const Record& record, const Lane& lane) {
        const std::int32_t pid = pid_of(record, lane);
        Stack*& stack = recent_[record.lane];
        if (stack == nullptr || stack->pid != pid) stack = &find_stack(pid, record.lane, lane);
        if (std::exchange(stack->generation, generation_) != generation_) stack->depth = 0;
        return *stack;
    }
    Stack& find_stack(std::int32_t pid, std::uint16_t lane_index, const Lane& lane);
    static void deepen(Stack& stack, std::size_t depth);

    SpanPicker* picker_;
    GraphFields graph_;
    std::uint64_t generation_ = 0;
    CachedMap<Stack> stacks_;
    /// The one that each lane used last.
    std::vector<Stack*> recent_;
};

}  // namespace traceevt
