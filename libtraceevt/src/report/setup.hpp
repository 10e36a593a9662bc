// What a report settles before its first line. All threads share it.
#pragma once

#include <deque>
#include <traceevt/report.hpp>

#include "print/stand_ins.hpp"
#include "report/flags.hpp"
#include "stream/graph_fields.hpp"
#include "stream/job.hpp"
#include "stream/task_naming.hpp"

namespace traceevt {

struct ReportSetup {
    struct File {
        File(const Capture& input, const ReportOptions& options);

        /// How a type's own text is printed.
        [[nodiscard]] Style style_of(std::uint16_t type) const;

        const Capture* capture;
        GraphFields graph;
        FlagColumns flags;
        Style usual_style;
        std::map<std::uint16_t, Style> styles;
        /// For each id, the work that `prepare` has with it.
        enum class Role : std::uint8_t { None, Function, Graph };
        std::vector<Role> roles;
        TypeSketch function_types;
        TypeSketch graph_types;
        /// Of `function` and `func_repeats`, which start alike.
        Slice function;
        Slice parent;

        [[nodiscard]] Role role_of(std::uint16_t type) const { return type < roles.size() ? roles[type] : Role::None; }
    };

    struct Group {
        /// What each of its lines starts with.
        std::string prefix;
        /// As the kernel names it. Found only for the kernel's layout.
        std::string tracer = "nop";
        bool was_overrun = false;
    };

    ReportSetup(const Job& job, const ReportOptions& asked);

    /// Whether lines show gaps or waits, which are in their LineNotes.
    [[nodiscard]] bool has_notes() const { return options->time_differences || options->deltas || options->wakeups; }

    /// The selection, with what the lines need of the records that it drops.
    std::unique_ptr<const Plan> plan;
    const ReportOptions* options;
    std::deque<File> files;
    std::vector<Group> groups;
    /// For each of the plan's boots, the first whose events print just as its own do.
    std::vector<std::uint32_t> first_alike;
    bool has_kernel_graph = false;
    /// Set once a record in that role has been prepared. Until then the serial step has none to look for.
    mutable std::atomic<bool> has_function_records = false;
    mutable std::atomic<bool> has_graph_records = false;
    std::optional<TaskNaming> names;

private:
    void note_missing_events(const Job& job) const;
    [[nodiscard]] Needs needs_of(const Plan& selected) const;
};

}  // namespace traceevt
