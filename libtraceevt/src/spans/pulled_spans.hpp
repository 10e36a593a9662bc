#pragma once

#include "spans/span_list.hpp"
#include "spans/span_pass.hpp"
#include "stream/pulled_stream.hpp"

namespace traceevt {

/// A SpanPass that its caller pulls. It reads no record before the first call of `next`, except to see that the trace
/// has the events.
class PulledSpans : SpanReader {
public:
    PulledSpans(const Trace& trace, const Selection& selection, const SpanQuery& query)
        : job_(trace, selection), pass_(job_, job_.plan(), {.payloads = true}, *this), finder_(&pass_.find(query)) {}

    /// As many as are ready, and none only at the end. They are valid until the next call.
    std::span<const FoundSpan> next();

    /// Lets go of threads and buffers. `next` must not be called again.
    void stop() { stream_.reset(); }

    [[nodiscard]] SpanPass& pass() { return pass_; }
    [[nodiscard]] const SpanFinder& finder() const { return *finder_; }
    /// Whether the events' payloads are wanted. They are by default.
    bool keeps_payloads = true;

private:
    void see_span(const FoundSpan& span) override { list_.add(span, keeps_payloads); }

    Job job_;
    SpanPass pass_;
    const SpanFinder* finder_;
    SpanList list_;
    std::optional<PulledStream> stream_;
    bool must_finish_job_ = false;
};

}  // namespace traceevt
