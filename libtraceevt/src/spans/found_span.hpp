// A span on its way from its finder to a reader.
#pragma once

#include <traceevt/span_query.hpp>

#include "spans/comm.hpp"
#include "spans/span_picker.hpp"

namespace traceevt {

enum class TaskState : std::uint8_t { Unknown, Running, Waiting, Preempted, Sleeping, Blocked, Exited };

/// One of a span's two events.
struct SpanEvent {
    static SpanEvent of(const Record& record, const Lane& lane) {
        return {record.payload(), record.time, pid_of(record, lane), record.type, record.lane};
    }

    /// Empty if there is no such event, or if nobody reads payloads.
    Bytes payload;
    std::uint64_t time = 0;
    /// The task that was running.
    std::int32_t pid = 0;
    std::uint16_t type = 0;
    std::uint16_t lane = 0;
};

/// An event that outlives its batch. Its memory is used again for the next.
class KeptEvent {
public:
    void keep(const Record& record, const Lane& lane, FilterMatch filters, bool with_payload) {
        event_ = SpanEvent::of(record, lane);
        match = filters;
        comm = sampled_comm(record, lane);
        bytes_.clear();
        if (with_payload) bytes_.assign(record.data, record.data + record.size);
    }

    [[nodiscard]] SpanEvent event() const { return {bytes_, event_.time, event_.pid, event_.type, event_.lane}; }
    [[nodiscard]] std::uint64_t time() const { return event_.time; }
    [[nodiscard]] std::int32_t pid() const { return event_.pid; }
    [[nodiscard]] std::uint16_t lane() const { return event_.lane; }

    /// Empty unless the record brings the name of the running task.
    static Comm sampled_comm(const Record& record, const Lane& lane) {
        return lane.has_samples() ? Comm{sample_of(record, lane)->task_name()} : Comm{};
    }

    FilterMatch match;
    Comm comm;

private:
    SpanEvent event_;
    std::vector<std::byte> bytes_;
};

/// Its views are valid during the call that hands it on. Only a marker's name lives no longer.
struct FoundSpan {
    enum class Outcome : std::uint8_t {
        Whole,
        /// It goes on at the end of the window, which is its `end`.
        Unfinished,
        /// Its end never came, and is not known.
        Unpaired,
        /// Events are missing during it.
        SetAside,
    };
    /// Whose lost events could make it a false span.
    enum class Reach : std::uint8_t { AnyCpu, OwnCpus, None };

    /// From an event to another, about the task that ran at the first.
    static FoundSpan between(SpanKind kind, const KeptEvent& first, const SpanEvent& last, FilterMatch of_last) {
        FoundSpan span{.kind = kind, .match = first.match, .pid = first.pid(), .comm = first.comm};
        span.match.add(of_last);
        span.first = first.event();
        span.last = last;
        span.set_times(first.time(), last.time);
        return span;
    }
    /// With no `end`, it is Unpaired.
    static FoundSpan from(SpanKind kind, const KeptEvent& first, std::optional<std::uint64_t> end = std::nullopt) {
        FoundSpan span = between(kind, first, {.time = end.value_or(first.time()), .lane = first.lane()}, {});
        span.outcome = end ? Outcome::Unfinished : Outcome::Unpaired;
        return span;
    }

    void set_times(std::uint64_t from, std::uint64_t to) {
        start = from;
        end = to;
        duration = to - from;
    }

    SpanKind kind = SpanKind::Wakeup;
    Outcome outcome = Outcome::Whole;
    Reach reach = Reach::AnyCpu;
    TaskState state = TaskState::Unknown;
    FilterMatch match;
    /// Of a wake-up: the task that ran at its first event need not be the waker.
    bool hides_waker = false;
    /// How many calls or markers are around it.
    std::uint16_t depth = 0;
    std::int32_t pid = 0;
    /// Empty unless one of its events holds it. `SpanPass::task_name` knows more.
    Comm comm;
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    std::uint64_t duration = 0;
    std::string_view name;
    SpanEvent first;
    /// Its lane is always set, and is where the span ends.
    SpanEvent last;
    /// Where a wait that has no end would have had it.
    std::optional<std::uint32_t> expected_cpu;
    /// How many records of the stream it comes after.
    std::uint64_t number = 0;
};

/// Each CPU has an idle task of its own, and all have pid 0. Each instance sees a task apart.
inline std::uint64_t task_key(std::int32_t pid, std::uint16_t lane_index, const Lane& lane) {
    return pid <= 0 ? std::uint64_t{lane_index} << 32
                    : std::uint64_t{lane.group} << 32 | static_cast<std::uint32_t>(pid);
}

}  // namespace traceevt
