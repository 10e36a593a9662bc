/// @file
/// What lies between two events: waits, system calls, interrupts, requests and more.
#pragma once

#include <traceevt/values.hpp>

namespace traceevt {

/// Its views are valid until the pass that gave it moves on.
struct Span {
    SpanKind kind = SpanKind::Wakeup;  ///< What happens during it.
    std::uint64_t start = 0;           ///< The time of its first event.
    std::uint64_t end = 0;             ///< That of its last.
    /// `end - start`, unless the kernel has measured it: see `duration_unit`.
    std::uint64_t duration = 0;
    std::int32_t pid = 0;                       ///< The task that it is about.
    std::optional<std::string_view> task_name;  ///< That task's.
    std::optional<std::uint32_t> cpu;           ///< Where it ends.
    /// Which system call, interrupt, device, function, marker or state. Empty for a wake-up, and between two events.
    std::string_view name;
    /// For a ValueReader. It has no type if a call's entry is not in the trace, or if one event tells the whole span.
    RawEvent start_event;
    RawEvent end_event;  ///< For a ValueReader.
};

namespace detail {
class SpanSource;
}

/// One pass over spans in the order of their ends, for one thread. Its memory does not grow with the trace, and it
/// keeps the trace open.
class TRACEEVT_API Spans {
public:
    /// For a range-based `for`.
    using Iterator = PassIterator<Spans, Span>;

    /// A pass can be moved, but not copied.
    Spans(Spans&& other) noexcept;
    /// Ends this pass, and takes over the other.
    Spans& operator=(Spans&& other) noexcept;
    Spans(const Spans&) = delete;
    Spans& operator=(const Spans&) = delete;
    ~Spans();

    /// The next span, or null at the end. It is valid until the next call.
    const Span* next();
    /// It starts at the next span, so a loop that was left can go on.
    [[nodiscard]] Iterator begin() { return Iterator{*this}; }
    /// What an iterator equals at the end.
    [[nodiscard]] static std::default_sentinel_t end() noexcept { return {}; }

    /// Those that were not delivered. It is complete at the end.
    [[nodiscard]] SpansSetAside set_aside() const;

private:
    friend class Trace;
    explicit Spans(std::unique_ptr<detail::SpanSource> source);

    std::unique_ptr<detail::SpanSource> source_;
};

}  // namespace traceevt
