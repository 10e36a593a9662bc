#pragma once

#include "spans/found_span.hpp"

namespace traceevt {

/// One end of a pair.
class PairEnd {
public:
    /// `text` is an event, with or without a condition. A key is a field's name, or `CPU`. Throws Error.
    PairEnd(const Plan& selection, const std::string& text, const std::vector<std::string>& keys);

    [[nodiscard]] const EventType& type() const { return *type_; }
    /// Nothing if the record fails the condition, or is too short to have a key.
    std::optional<std::uint64_t> key_of(const Record& record, const Lane& lane);

    /// Whether that part of the key is a pid.
    [[nodiscard]] bool names_task(std::size_t part) const;
    /// The pid in that part, and its name if the record holds one.
    [[nodiscard]] std::pair<std::int32_t, Comm> task_in(std::size_t part, const Record& record, const Lane& lane) const;

private:
    struct KeyPart {
        /// Null stands for the CPU.
        const Field* field = nullptr;
        const Field* task_name = nullptr;
        bool is_running_task = false;
    };

    const EventType* type_;
    std::unique_ptr<Plan> condition_;
    std::optional<Selector> selector_;
    std::vector<KeyPart> parts_;
};

/// The start, for a `side` of 0, or the end. Each key is a list of `FIELD` or `FIELD=FIELD`; none means the running
/// task. Throws Error, with what to record, if the trace has no such events.
PairEnd recorded_end(const Plan& plan, const std::vector<std::string>& texts, const std::vector<std::string>& keys,
                     std::size_t side);

}  // namespace traceevt
