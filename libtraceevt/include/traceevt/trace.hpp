/// @file
/// A recording of any kind, and the ways through its events.
#pragma once

#include <traceevt/event.hpp>
#include <traceevt/explanation.hpp>
#include <traceevt/open_options.hpp>
#include <traceevt/pass_iterator.hpp>
#include <traceevt/selection.hpp>
#include <traceevt/span_query.hpp>
#include <traceevt/time.hpp>

namespace traceevt {

class Spans;

namespace detail {
class EventSource;
struct OpenFiles;
}  // namespace detail

/// One pass over events in time order, for one thread. Its memory does not grow with the trace, and it keeps the
/// trace open.
class TRACEEVT_API Events {
public:
    /// For a range-based `for`.
    using Iterator = PassIterator<Events, Event>;

    /// A pass can be moved, but not copied.
    Events(Events&& other) noexcept;
    /// Ends this pass, and takes over the other.
    Events& operator=(Events&& other) noexcept;
    Events(const Events&) = delete;
    Events& operator=(const Events&) = delete;
    ~Events();

    /// The next event, or null at the end. It is valid until the next call.
    const Event* next() {
        if (next_ == end_ && !refill()) return nullptr;
        return next_++;
    }

    /// As many of the next events as are ready, and none only at the end. They are valid until the pass moves on.
    std::span<const Event> next_events() {
        if (next_ == end_ && !refill()) return {};
        const std::span<const Event> ready{next_, end_};
        next_ = end_;
        return ready;
    }

    /// It starts at the next event, so a loop that was left can go on.
    [[nodiscard]] Iterator begin() { return Iterator{*this}; }
    /// What an iterator equals at the end.
    [[nodiscard]] static std::default_sentinel_t end() noexcept { return {}; }

    /// The damage that the pass has met so far, up to 1,000 parts: for a loop that is left before its end. Reading
    /// runs a little ahead, so this can include a part soon after the last event that was delivered.
    [[nodiscard]] std::vector<Damage> damage() const;

private:
    friend class Trace;
    explicit Events(std::unique_ptr<detail::EventSource> source);
    bool refill();

    std::unique_ptr<detail::EventSource> source_;
    const Event* next_ = nullptr;
    const Event* end_ = nullptr;
};

/// It never changes, so any number of threads may use one. Copies are cheap and share the open file. The catalog,
/// and all that comes from it, lives until the last copy and the last Events are gone.
///
/// A Trace of several files delivers and reports their events merged by time. Its catalog, clock and CPUs are the first
/// file's, and analyses, exports and cuts take one file at a time.
class TRACEEVT_API Trace {
public:
    /// A trace.dat, a perf.data, a copy of tracefs or bare pages; plain, or in gzip, zstd or xz. `-` is standard
    /// input. Throws Error if nothing of it can be used.
    [[nodiscard]] static Trace open(const std::filesystem::path& path, const OpenOptions& options = {});
    /// The same for the bytes of a file, which are copied.
    [[nodiscard]] static Trace from_bytes(Bytes bytes, const OpenOptions& options = {});
    /// Several files as one trace, such as a host's and its guest's.
    [[nodiscard]] static Trace open_merged(const std::vector<Input>& inputs);

    /// Each file as a Trace of its own.
    [[nodiscard]] std::vector<Trace> files() const;
    /// The path as it was given.
    [[nodiscard]] const std::string& name() const noexcept;

    /// Its formats, symbols and names.
    [[nodiscard]] const Catalog& catalog() const noexcept;
    /// Throws Error, with the nearest name, if there is none.
    [[nodiscard]] const EventType& event_type(std::string_view system, std::string_view name) const {
        return catalog().event_type(system, name);
    }
    /// Takes `event`, `system/event` or `system:event`. Throws Error unless that is exactly one type.
    [[nodiscard]] const EventType& event_type(std::string_view name) const;

    /// Throws Error for a filter, instance or CPU that this trace cannot have.
    [[nodiscard]] Events events(const Selection& selection = {}) const;
    /// Hands all selected events to `visit`, a batch at a time, on all cores at once and in any order.
    void for_each_batch(const Selection& selection, const std::function<void(const Batch&)>& visit) const;
    /// The selection picks spans: by their task, by the CPU where they end, and by their own events. Throws Error,
    /// with what to record, if the events are not there. The result is declared in `spans.hpp`.
    [[nodiscard]] Spans spans(const SpanQuery& query, const Selection& selection = {}) const;
    /// The same for all of one kind.
    [[nodiscard]] Spans spans(SpanKind kind, const Selection& selection = {}) const;
    /// Throws the Error that any pass with this selection would, and reads nothing.
    void validate(const Selection& selection) const;
    /// A pass whose one event is the record at that position. In a perf.data file this reads from the start.
    [[nodiscard]] Events event_at(Position position) const;
    /// For the selected record that is nearest the time. Nothing if there is none. Damage near it goes to
    /// `selection.on_damage`, if that is set.
    [[nodiscard]] std::optional<Explanation> explain(std::uint64_t time, const Selection& selection = {}) const;

    /// The times of the first and the last event. Nothing if there is none.
    [[nodiscard]] std::optional<std::pair<std::uint64_t, std::uint64_t>> time_span() const;
    /// A time as the command takes it: `2084.2`, `+150ms` after the start or `-2s` before the end. It is on the clock
    /// of `instance`, or of the top one. Throws Error.
    [[nodiscard]] std::uint64_t parse_time(std::string_view text,
                                           const std::optional<std::string>& instance = {}) const;
    /// That of the times of `instance`, or of the top one. Throws Error if there is no such instance.
    [[nodiscard]] TimeUnit unit(const std::optional<std::string>& instance = {}) const;
    /// False for a clock that counts ticks.
    [[nodiscard]] bool counts_nanoseconds() const;
    /// 0 if the input does not tell.
    [[nodiscard]] std::uint32_t cpu_count() const noexcept;
    /// Their names, the top one's first.
    [[nodiscard]] std::vector<std::string> instances() const;
    /// What is damaged outside the records. Tables are read on first use, so this can grow.
    [[nodiscard]] std::vector<Damage> damage() const;

private:
    friend struct detail::OpenFiles;
    explicit Trace(std::shared_ptr<const detail::OpenFiles> files) : files_(std::move(files)) {}

    std::shared_ptr<const detail::OpenFiles> files_;
};

}  // namespace traceevt
