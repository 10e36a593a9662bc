#pragma once

#include <traceevt/stats.hpp>

#include "analysis/key_rows.hpp"
#include "stream/task_book.hpp"
#include "values/field_text.hpp"

namespace traceevt {

/// The types that the plan keeps and that have this field.
std::vector<const EventType*> types_with_field(const Plan& plan, const std::string& field);
/// For a field that none has.
[[noreturn]] void refuse_field(const Plan& plan, const std::string& field);

/// Counts events by the values of some fields, over all types that have any of them.
class ValueCounts {
public:
    /// Throws Error if no type that the Plan keeps has one of the fields. All must outlive it.
    ValueCounts(const Plan& plan, Environments& environments, const TaskBook& book,
                const std::vector<std::string>& names);

    /// `number` is the record's place in the stream.
    void see(const Record& record, std::uint64_t number, Tally tally);
    [[nodiscard]] std::vector<Stats::Row> rows() const;

private:
    enum class Source : std::uint8_t { Event, Cpu, Task, Pid, Comm, Field };
    struct Part {
        Source source;
        FieldTexts field;
    };

    [[nodiscard]] Source source_named(const std::string& name) const;
    std::string text_of(Part& part, const Record& record, std::string_view task_name);

    const Plan* plan_;
    const TaskBook* book_;
    std::deque<Part> parts_;
    bool has_fields_ = false;
    bool needs_names_ = false;
    KeyRows<Tally> rows_;
};

}  // namespace traceevt
