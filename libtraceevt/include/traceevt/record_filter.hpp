/// @file
/// A filter's condition, for records that do not come from a Trace.
#pragma once

#include <traceevt/catalog.hpp>

namespace traceevt {

/// A condition such as `prev_pid == 17 && next_comm ~ "kworker*"`, compiled for one event type.
/// Any number of threads may use it, and copies share what was compiled. It must not outlive the Catalog.
class TRACEEVT_API RecordFilter {
public:
    /// What a condition can ask beyond the payload.
    struct Origin {
        /// For `CPU`.
        std::optional<std::uint32_t> cpu;
        /// For `COMM`.
        std::string_view task_name;
    };

    /// Throws Error if the text is not a condition. A comparison with a field that the type lacks is false and no
    /// error, so that one condition can serve several kernels.
    RecordFilter(const Catalog& catalog, const EventType& type, std::string condition);

    /// Whether a record of the filter's type passes. It does not if the answer needs a value that it does not hold.
    [[nodiscard]] bool matches(Bytes payload, const Origin& origin = {}) const;
    /// Whether the condition asks for `COMM`. If not, there is no need to look the task's name up.
    [[nodiscard]] bool reads_task_name() const noexcept { return reads_task_name_; }

private:
    struct Compiled;
    std::shared_ptr<const Compiled> compiled_;
    bool reads_task_name_ = false;
};

}  // namespace traceevt
