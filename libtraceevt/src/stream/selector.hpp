#pragma once

#include "schema/common_fields.hpp"
#include "stream/naming_fields.hpp"
#include "stream/plan.hpp"

namespace traceevt {

/// A record as a selection sees it. The payload has at least the common fields.
struct Candidate {
    Bytes payload;
    const Lane* lane = nullptr;
    /// The task that was running, and its name if the record brings that itself.
    std::int32_t pid = 0;
    std::string_view task;
};

enum class Verdict : std::uint8_t { Kept, Filtered, OfOtherTask };

/// Applies a Plan's selection to one capture, and remembers what each event type needs. One to a thread.
class Selector {
public:
    struct TypeRule {
        Filter::Rule rule;
        std::uint32_t minimum_size = 0;
        Need need = Need::None;
        bool is_stack = false;
        /// Whether all records of the type have the same verdict, and which.
        bool is_uniform = false;
        Verdict uniform_verdict = Verdict::Kept;
        /// Fields by which it names a task that it wakes or switches to.
        std::array<const Field*, 2> other_tasks{};
    };

    Selector(const Plan& plan, std::size_t file);

    [[gnu::always_inline]] const TypeRule& rule_for(std::uint16_t id) {
        if (id >= rules_.size() || !rules_[id]) [[unlikely]] {
            add_rule(id);
        }
        return *rules_[id];
    }

    /// Each rule's `minimum_size` by its id, and the most for a type that has not been seen. Valid until one is.
    [[nodiscard]] std::span<const std::uint32_t> minimum_sizes() const { return minimum_sizes_; }

    /// By the record alone. For a stack, see StackOwners.
    Verdict judge(const TypeRule& type, const Candidate& record);
    /// Whether `-F` keeps it, if there is one.
    bool is_matched(const TypeRule& type, const Candidate& record) { return passes(type.rule.keep, record); }
    /// Whether `-v -F`, `-I` or `-S` drops it.
    bool is_dropped(const TypeRule& type, const Candidate& record) {
        return (common::flags(record.payload.data()) & filter_->dropped_flags()) != 0 || passes(type.rule.drop, record);
    }

    [[nodiscard]] const Filter& filter() const { return *filter_; }
    [[nodiscard]] bool keeps_all() const { return filter_->keeps_all() && tasks_->is_everyone(); }
    /// For a message about a record that is shorter than its format.
    [[nodiscard]] std::string describe_short(Bytes payload) const;

private:
    [[gnu::noinline]] void add_rule(std::uint16_t id);
    bool passes(const Filter::Test& test, const Candidate& record);
    [[nodiscard]] bool is_of_chosen_task(const TypeRule& type, const Candidate& record) const;

    const Plan* plan_;
    const Capture* capture_;
    const Filter* filter_;
    ChosenTasks* tasks_;
    /// Set for a pipe, whose names can be learnt only as they pass.
    std::optional<NamingFields> live_names_;
    std::vector<std::unique_ptr<TypeRule>> rules_;
    std::vector<std::uint32_t> minimum_sizes_;
    Context context_;
};

/// The verdicts on one CPU's latest events, so that a stack can share that of its own. An interrupt can log between
/// an event and its stack, so each context has its own.
class StackOwners {
public:
    /// Task, soft interrupt, hard interrupt or NMI. It takes no branch, since the contexts of records are mixed.
    static std::size_t context_of(Bytes payload) {
        const unsigned flags = common::flags(payload.data());
        const unsigned levels = ((flags & common::kSoftIrq) != 0 ? 1U : 0U) |
                                ((flags & common::kHardIrq) != 0 ? 2U : 0U) | ((flags & common::kNmi) != 0 ? 4U : 0U);
        static constexpr std::array<std::uint8_t, 8> kInnermost{0, 1, 2, 2, 3, 3, 3, 3};
        return kInnermost[levels];
    }

    void see_event(Bytes payload, bool kept) { owners_[context_of(payload)] = kept ? Owner::Kept : Owner::Dropped; }
    void see_loss() { owners_.fill(Owner::Lost); }
    /// Takes over what a later stretch of the same CPU has seen.
    void go_on_with(const StackOwners& later) {
        for (std::size_t i = 0; i < owners_.size(); ++i) {
            if (later.owners_[i] != Owner::Unseen) owners_[i] = later.owners_[i];
        }
    }

    [[nodiscard]] bool has_seen_owner(Bytes stack) const { return owners_[context_of(stack)] != Owner::Unseen; }
    /// A stack whose event is not there has `own`, its verdict as a record by itself.
    [[nodiscard]] bool keeps(Bytes stack, bool own) const {
        const Owner owner = owners_[context_of(stack)];
        return owner == Owner::Kept || (own && owner != Owner::Dropped);
    }

private:
    enum class Owner : std::uint8_t { Unseen, Kept, Dropped, Lost };

    std::array<Owner, 4> owners_{};
};

/// Whether a filter that names a stack has settled it, whatever becomes of its event. `own` is its own verdict.
inline std::optional<bool> settled_by_name(Selector& selector, const Selector::TypeRule& type, const Candidate& stack,
                                           bool own) {
    if (own && selector.filter().is_a_list()) return true;
    return selector.is_dropped(type, stack) ? std::optional{false} : std::nullopt;
}

}  // namespace traceevt
