#pragma once

#include <traceevt/span_query.hpp>

namespace traceevt {

/// What there is to say about a kind of span.
struct KindFacts {
    std::string_view name;
    /// As a heading.
    std::string_view title;
    /// Another word for the key `name`.
    std::string_view noun;
    std::string_view default_keys;
    /// For a trace that lacks the events: what it has none of, and the options that record them.
    std::string_view start_events;
    std::string_view end_events;
    std::string_view recording;
    /// Whether a row's longest says more than its total.
    bool is_a_delay = false;
};

const KindFacts& facts_of(SpanKind kind);
/// Whether a timeline has such spans without being asked.
inline bool is_always_drawn(SpanKind kind) {
    using enum SpanKind;
    return kind == Wakeup || kind == State || kind == Irq || kind == SoftIrq || kind == Marker;
}

/// The query's own kind, which is Between if it names two events. Throws Error if it contradicts itself.
SpanKind kind_asked_for(const SpanQuery& query);

}  // namespace traceevt
