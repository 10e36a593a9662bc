// A recording of any kind, and the way through its events.
#pragma once

#include <iterator>
#include <traceevt/event.hpp>
#include <traceevt/explanation.hpp>
#include <traceevt/open_options.hpp>

namespace traceevt {

/// Which events to deliver. Each member that is set narrows the choice.
struct Selection {
    /// Of this Trace's catalog. With these set, no event of another type is delivered.
    std::vector<const EventType*> types = {};
    /// As for the command's `-F`, such as `sched_switch: next_pid == 1`. An event must match one of `filters`, if
    /// there are any, and none of `excluded`.
    std::vector<std::string> filters = {};
    std::vector<std::string> excluded = {};
    /// As for `--pid` and `--comm`.
    std::vector<std::int32_t> pids = {};
    std::vector<std::string> task_names = {};
    std::vector<std::uint32_t> cpus = {};
    /// The top instance is named "".
    std::optional<std::string> instance = {};
    /// Both ends are inside. The window is found by a search, not a scan.
    std::uint64_t from = 0;
    std::uint64_t to = UINT64_MAX;

    /// Whether the gaps where events were lost are delivered too.
    bool losses = false;
    /// Is called, in the thread that iterates, for each damaged part. Without it everything intact is still
    /// delivered, and then the first damage is thrown as an Error.
    DamageHandler on_damage = {};
    /// With more than 1, other threads read and unpack ahead. 0 means the cores that the process may use.
    unsigned threads = 1;
};

/// One pass over events in time order, for one thread. Its memory does not grow with the trace, and it keeps the
/// trace open.
class TRACEEVT_API Events {
public:
    class Iterator {
    public:
        using value_type = Event;
        using difference_type = std::ptrdiff_t;

        Iterator() = default;
        const Event& operator*() const noexcept { return events_->event_; }
        const Event* operator->() const noexcept { return &events_->event_; }
        Iterator& operator++() {
            if (events_->next() == nullptr) events_ = nullptr;
            return *this;
        }
        void operator++(int) { ++*this; }
        bool operator==(std::default_sentinel_t /*end*/) const noexcept { return events_ == nullptr; }

    private:
        friend class Events;
        explicit Iterator(Events* events) : events_(events) {}

        Events* events_ = nullptr;
    };

    Events(Events&& other) noexcept;
    Events& operator=(Events&& other) noexcept;
    Events(const Events&) = delete;
    Events& operator=(const Events&) = delete;
    ~Events();

    /// The next event, or null at the end. It is valid until the next call.
    const Event* next() {
        if (next_ == end_ && !refill()) return nullptr;
        event_.record_ = next_++;
        return &event_;
    }
    /// It starts at the next event, so a loop that was left can go on.
    [[nodiscard]] Iterator begin() { return ++Iterator{this}; }
    [[nodiscard]] static std::default_sentinel_t end() noexcept { return {}; }

private:
    friend class Trace;
    explicit Events(std::unique_ptr<detail::EventSource> source);
    bool refill();

    std::unique_ptr<detail::EventSource> source_;
    const detail::Record* next_ = nullptr;
    const detail::Record* end_ = nullptr;
    Event event_;
};

struct Capture;

/// It never changes, so any number of threads may use one. Copies are cheap and share the open file. The catalog,
/// and all that comes from it, lives until the last copy and the last Events are gone.
class TRACEEVT_API Trace {
public:
    /// A trace.dat, a perf.data, a copy of tracefs or bare pages; plain, or in gzip, zstd or xz. `-` is standard
    /// input. Throws Error if nothing of it can be used.
    [[nodiscard]] static Trace open(const std::filesystem::path& path, const OpenOptions& options = {});
    /// The same for the bytes of a file, which are copied.
    [[nodiscard]] static Trace from_bytes(Bytes bytes, const OpenOptions& options = {});

    [[nodiscard]] const Catalog& catalog() const noexcept;
    /// Throws Error, with the nearest name, if there is none.
    [[nodiscard]] const EventType& event_type(std::string_view system, std::string_view name) const {
        return catalog().event_type(system, name);
    }
    /// Takes `event`, `system/event` or `system:event`. Throws Error unless that is exactly one type.
    [[nodiscard]] const EventType& event_type(std::string_view name) const;

    /// Throws Error for a filter, instance or CPU that this trace cannot have.
    [[nodiscard]] Events events(const Selection& selection = {}) const;
    /// A pass whose one event is the record at that position. In a perf.data file this reads from the start.
    [[nodiscard]] Events event_at(Position position) const;
    /// For the selected record that is nearest the time. Nothing if there is none. Damage near it goes to
    /// `selection.on_damage`, if that is set.
    [[nodiscard]] std::optional<Explanation> explain(std::uint64_t time, const Selection& selection = {}) const;

    /// The times of the first and the last event. Nothing if there is none.
    [[nodiscard]] std::optional<std::pair<std::uint64_t, std::uint64_t>> time_span() const;
    /// A time as the command takes it: `2084.2`, `+150ms` after the start or `-2s` before the end. Throws Error.
    [[nodiscard]] std::uint64_t parse_time(std::string_view text) const;
    /// False for a clock that counts ticks.
    [[nodiscard]] bool counts_nanoseconds() const;
    [[nodiscard]] std::uint32_t cpu_count() const noexcept;
    /// Their names, the top one's first.
    [[nodiscard]] std::vector<std::string> instances() const;
    /// What is damaged outside the records. Tables are read on first use, so this can grow.
    [[nodiscard]] std::vector<Damage> damage() const;

    /// For the library's own use.
    [[nodiscard]] const Capture& capture() const noexcept { return *capture_; }

private:
    explicit Trace(std::shared_ptr<const Capture> capture) : capture_(std::move(capture)) {}

    std::shared_ptr<const Capture> capture_;
};

}  // namespace traceevt
