// The part of a filter after the colon.
#pragma once

#include <map>
#include <set>
#include <traceevt/catalog.hpp>

#include "expr/builder.hpp"
#include "filter/pattern.hpp"

namespace traceevt {

/// One condition, which may be compiled for many event types. A comparison with a field that a type lacks is false.
class Condition {
public:
    explicit Condition(std::string text) : text_(std::move(text)) {}

    /// Throws Error if the text is not a condition.
    const Node* compile(const Catalog& catalog, const EventType& type, Builder& builder);
    /// Throws Error if a field was in none of the types so far, or fitted its comparison in none.
    void require_all_fields() const;
    [[nodiscard]] bool reads_task_name() const { return reads_task_name_; }

private:
    class Compiler;

    std::string text_;
    bool reads_task_name_ = false;
    std::set<std::string_view> field_names_;
    /// For each place in the text that names a field: what is wrong there, or nothing once it has worked.
    std::map<std::size_t, std::optional<std::string>> faults_;
    std::map<std::size_t, std::string> missing_;
    std::map<std::size_t, Matcher> matchers_;
};

}  // namespace traceevt
