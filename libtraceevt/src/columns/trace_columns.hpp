#pragma once

#include <traceevt/trace.hpp>

#include "input/capture.hpp"
#include "values/columns.hpp"

namespace traceevt {

/// The Columns of a Trace's event types, each made on first use. For one thread at a time. It keeps the trace open.
class TraceColumns {
public:
    explicit TraceColumns(const Trace& trace);
    TraceColumns(const TraceColumns&) = delete;
    TraceColumns& operator=(const TraceColumns&) = delete;

    [[nodiscard]] const Trace& trace() const { return trace_; }
    /// One for each file.
    [[nodiscard]] const std::vector<const Capture*>& captures() const { return captures_; }

    /// Each instance has its own, since one from an earlier boot has its symbols elsewhere. Their lists are alike.
    /// Throws Error if the trace has no such file or instance.
    Columns& of(const EventType& type, std::size_t file, std::string_view instance);

private:
    struct OfInstance {
        OfInstance(const Capture& capture, const Instance& instance);

        Environment environment;
        std::map<const EventType*, Columns> types;
    };

    Trace trace_;
    std::vector<const Capture*> captures_;
    std::map<const Instance*, OfInstance> instances_;
};

}  // namespace traceevt
