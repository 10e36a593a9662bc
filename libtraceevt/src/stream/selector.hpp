#pragma once

#include "schema/common_fields.hpp"
#include "stream/plan.hpp"

namespace traceevt {

/// Applies one capture's Filter, and remembers what each event type needs. One to a thread.
class Selector {
public:
    struct TypeRule {
        Filter::Rule rule;
        /// 0 until the type has been seen.
        std::uint32_t minimum_size = 0;
    };

    Selector(const Capture& capture, const Filter& filter);

    [[gnu::always_inline]] const TypeRule& rule_for(std::uint16_t id) {
        if (id >= rules_.size() || rules_[id].minimum_size == 0) [[unlikely]] {
            learn(id);
        }
        return rules_[id];
    }

    /// The payload has at least the common fields.
    [[gnu::always_inline]] bool keeps(const TypeRule& type, Bytes payload, std::optional<std::uint32_t> cpu,
                                      std::string_view task = {}) {
        if ((common::flags(payload.data()) & dropped_flags_) != 0) return false;
        if (type.rule.test == nullptr) return type.rule.keep;
        context_.payload = payload;
        context_.cpu = cpu;
        context_.task = task;
        return Filter::passes(*type.rule.test, context_);
    }

    [[nodiscard]] const Filter& filter() const { return *filter_; }
    /// For a message about a record that is shorter than its format.
    [[nodiscard]] std::string describe_short(Bytes payload) const;

private:
    [[gnu::noinline]] void learn(std::uint16_t id);

    const Capture* capture_;
    const Filter* filter_;
    std::uint8_t dropped_flags_;
    std::vector<TypeRule> rules_;
    Context context_;
};

}  // namespace traceevt
