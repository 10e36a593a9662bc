// In a function graph, a closing brace seldom names its function. That is on the line which opened it.
#pragma once

#include <map>

#include "input/text/event_reader.hpp"

namespace traceevt::text {

/// One level of one stack. The kernel names a function unless it is the last that its CPU entered at that depth, and
/// trace-cmd's stacks are those of tasks.
struct CallSlot {
    std::uint64_t stack = 0;
    std::uint32_t depth = 0;

    static CallSlot of(const Item& item) {
        const Line& line = item.line;
        const bool goes_by_cpu = line.layout == Layout::Graph || line.pid == 0;
        return {goes_by_cpu ? 1ULL << 32 | line.cpu : static_cast<std::uint32_t>(line.pid), item.call->depth};
    }
    auto operator<=>(const CallSlot&) const = default;
};

/// `Name` is anything that stands for a function, and is false for none.
template <class Name>
class OpenCalls {
public:
    void enter(CallSlot slot, Name name) { at(slot) = name; }
    Name leave(CallSlot slot) { return std::exchange(at(slot), Name{}); }
    void clear() {
        stacks_.clear();
        recent_ = nullptr;
    }
    [[nodiscard]] std::vector<std::pair<CallSlot, Name>> list() const {
        std::vector<std::pair<CallSlot, Name>> open;
        for (const auto& [stack, names] : stacks_) {
            for (std::uint32_t depth = 0; depth < names.size(); ++depth) {
                if (names[depth]) open.push_back({{stack, depth}, names[depth]});
            }
        }
        return open;
    }

private:
    Name& at(CallSlot slot) {
        if (recent_ == nullptr || recent_->first != slot.stack) recent_ = &*stacks_.try_emplace(slot.stack).first;
        std::vector<Name>& names = recent_->second;
        if (slot.depth >= names.size()) names.resize(slot.depth + 1);
        return names[slot.depth];
    }

    std::map<std::uint64_t, std::vector<Name>> stacks_;
    std::pair<const std::uint64_t, std::vector<Name>>* recent_ = nullptr;
};

}  // namespace traceevt::text
