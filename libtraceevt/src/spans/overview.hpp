#pragma once

#include "spans/span_pass.hpp"

namespace traceevt {

/// A pass that accounts for all the time in a window. It reads from the trace's start, so that states are known when
/// the window begins, and its reader does the picking.
class Overview {
public:
    /// Throws Error for a filter, or for a window that lies outside the trace.
    Overview(const Job& job, SpanReader& reader, bool with_waits);

    [[nodiscard]] SpanPass& pass() { return pass_; }
    void run() { pass_.run(window_.last); }

    /// The part of the selected window from the trace's first event to its last.
    [[nodiscard]] const TimeSpan& window() const { return window_; }
    [[nodiscard]] TimeUnit unit() const {
        return pass_.plan().boots[boot_].capture->unit(*pass_.plan().boots[boot_].instance);
    }
    /// False for a lane of another boot or clock than the scheduler's, whose times do not fit in.
    [[nodiscard]] bool counts(const Lane& lane) const { return lane.boot == boot_; }
    [[nodiscard]] bool touches(std::uint64_t start, std::uint64_t end) const {
        return end >= window_.first && start <= window_.last;
    }
    /// How much of a stretch lies in the window.
    [[nodiscard]] std::uint64_t within(std::uint64_t start, std::uint64_t end) const {
        return std::clamp(end, window_.first, window_.last) - std::clamp(start, window_.first, window_.last);
    }

private:
    Plan from_start_;
    SpanPass pass_;
    std::uint32_t boot_ = 0;
    TimeSpan window_;
};

/// Whether an overview's reader may take the span's length as true.
inline bool is_known(const FoundSpan& span) {
    return span.outcome == FoundSpan::Outcome::Whole || span.outcome == FoundSpan::Outcome::Unfinished;
}

}  // namespace traceevt
