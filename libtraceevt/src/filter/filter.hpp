// Which records are wanted, compiled to one test for each event type.
#pragma once

#include <traceevt/catalog.hpp>
#include <utility>

#include "expr/builder.hpp"
#include "expr/evaluate.hpp"

namespace traceevt {

struct FilterRequest {
    /// Each is `events` or `events: condition`. A record is kept if one of `keep` matches and none of `drop`.
    std::vector<std::string> keep;
    std::vector<std::string> drop;
    /// If there are any, only these types.
    std::vector<const EventType*> types;
    /// If there are any, only the records of these tasks, and those that name one in `pid` or `next_pid`.
    std::vector<std::int32_t> pids;
    std::vector<std::string> task_names;
    /// Records with one of these bits in `common_flags` are dropped.
    std::uint8_t dropped_flags = 0;
};

/// For one Catalog, which it must not outlive. Any number of threads may use it.
class Filter {
public:
    struct Rule {
        bool keep = true;
        /// If there is one, it decides.
        const Node* test = nullptr;
    };

    /// One Filter for each catalog. Throws Error for a name that is in none of them, or text that is no filter.
    static std::vector<Filter> compile(std::span<const Catalog* const> catalogs, const FilterRequest& request);

    [[nodiscard]] Rule rule(std::uint16_t id) const { return id < rules_.size() ? rules_[id] : others_; }
    [[nodiscard]] std::uint8_t dropped_flags() const { return dropped_flags_; }
    [[nodiscard]] bool keeps_all() const { return rules_.empty() && others_.keep && dropped_flags_ == 0; }
    /// The type of kernel stacks, if no filter names it: each is then kept if the record before it on its CPU is.
    [[nodiscard]] const EventType* following_stack() const { return following_stack_; }

    /// A test that needs a value which the record does not hold is false.
    static bool passes(const Node& test, Context& context) {
        const bool value = evaluate(test, context).is_true();
        return !std::exchange(context.failed, false) && value;
    }

private:
    /// For each id, what the filters that name it ask. Null if none does.
    using Tests = std::vector<const Node*>;

    explicit Filter(const Catalog& catalog);
    static std::vector<Tests> tests_of(std::span<Filter> filters, std::span<const std::string> texts);
    static void add_tests(std::span<Filter> filters, std::string_view text, std::vector<Tests>& tests);
    const Node* task_test(const EventType& type, const std::shared_ptr<const FilterRequest>& tasks);
    void make_rules(const FilterRequest& request, const Tests& keep, const Tests& drop);

    const Catalog* catalog_;
    std::shared_ptr<Builder> builder_;
    std::vector<Rule> rules_;
    Rule others_;
    std::uint8_t dropped_flags_ = 0;
    const EventType* following_stack_ = nullptr;
};

}  // namespace traceevt
