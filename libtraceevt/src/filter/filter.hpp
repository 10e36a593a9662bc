// `-F` and `-v -F`, compiled to two tests for each event type.
#pragma once

#include <traceevt/catalog.hpp>
#include <traceevt/selection.hpp>
#include <utility>

#include "expr/builder.hpp"
#include "expr/evaluate.hpp"

namespace traceevt {

/// A filter's two parts.
struct FilterText {
    std::vector<std::string_view> events;
    std::string_view condition;
};

/// A colon also joins a system and its event, and can be part of a name, so the catalogs decide where the list ends.
/// Throws Error if it is empty.
FilterText split_filter(std::string_view text, std::span<const Catalog* const> catalogs);

/// For one Catalog, which it must not outlive. Any number of threads may use it.
class Filter {
public:
    struct Test {
        /// Whether any record can pass. With no `node`, all then do.
        bool possible = false;
        const Node* node = nullptr;

        [[nodiscard]] bool is_certain() const { return possible && node == nullptr; }
        [[nodiscard]] bool passes(Context& context) const {
            return possible && (node == nullptr || Filter::passes(*node, context));
        }
    };
    struct Rule {
        Test keep{.possible = true};
        Test drop;

        [[nodiscard]] bool can_keep() const { return keep.possible && !drop.is_certain(); }
    };

    /// One Filter for each catalog. Throws Error for a name that is in none of them, or text that is no filter.
    static std::vector<Filter> compile(std::span<const Catalog* const> catalogs, const Selection& selection);

    /// It keeps those of `types` that are the catalog's, which may be none.
    static Filter of_types(const Catalog& catalog, std::span<const EventType* const> types);

    [[nodiscard]] Rule rule(std::uint16_t id) const { return id < rules_.size() ? rules_[id] : others_; }
    [[nodiscard]] std::uint8_t dropped_flags() const { return dropped_flags_; }
    [[nodiscard]] bool keeps_all() const { return rules_.empty() && others_.keep.possible && dropped_flags_ == 0; }
    /// Whether it keeps only what it names.
    [[nodiscard]] bool is_a_list() const { return !others_.keep.possible; }
    /// Whether a stack goes with the event that it was recorded for. It does unless types are asked for.
    [[nodiscard]] bool takes_stacks_along() const { return takes_stacks_along_; }
    /// Whether a condition reads `COMM`.
    [[nodiscard]] bool reads_task_name() const { return reads_task_name_; }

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
    void make_rules(const Selection& selection, const Tests& keep, const Tests& drop);

    const Catalog* catalog_;
    std::shared_ptr<Builder> builder_;
    std::vector<Rule> rules_;
    Rule others_;
    std::uint8_t dropped_flags_ = 0;
    bool takes_stacks_along_ = true;
    bool reads_task_name_ = false;
};

/// Whether the type is one of the catalog's own, and not just one with the same id or name.
bool is_in_catalog(const Catalog& catalog, const EventType* type);

}  // namespace traceevt
