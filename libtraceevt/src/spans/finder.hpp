// Events in, spans out. Each kind of span has a finder, and a SpanPass runs them.
#pragma once

#include <traceevt/latency.hpp>
#include <unordered_set>

#include "base/cache.hpp"
#include "spans/event_sources.hpp"
#include "spans/found_span.hpp"
#include "stream/environments.hpp"

namespace traceevt {

struct SchedulerEvent;

/// What a reader needs beyond the spans of one kind.
struct SpanNeeds {
    /// Those of both events.
    bool payloads = false;
    /// `SpanFinder::explain` will be called.
    bool causes = false;
    /// For an account of all time, in which the selection picks nothing. Idle tasks run, tasks stay exited, and
    /// interrupts come as the stretches in which each really has the CPU.
    bool overview = false;
};

/// What spans go to. It is called in the serial step.
class SpanReader {
public:
    SpanReader() = default;
    SpanReader(const SpanReader&) = delete;
    SpanReader& operator=(const SpanReader&) = delete;
    virtual ~SpanReader() = default;

    /// Only an overview gets any that are not Whole.
    virtual void see_span(const FoundSpan& span) = 0;

    // These are for an overview.
    virtual void see_switch(const SchedulerEvent& /*event*/) {}
    virtual void see_move(std::int32_t /*pid*/, std::uint64_t /*time*/) {}
    virtual void see_message(const SpanEvent& /*event*/, std::string_view /*text*/) {}
    virtual void see_gap(const Lane& /*lane*/, std::uint64_t /*from*/, std::uint64_t /*to*/) {}
};

/// The names of spans, each spelt once. They live as long as this does, and any thread may read them.
class SpanNames {
public:
    /// Each user takes a number, so that equal keys of different users stay apart.
    std::uint32_t new_owner() { return ++owners_; }

    template <class Spell>
    [[gnu::always_inline]] std::string_view of(std::uint32_t owner, std::uint64_t key, const Spell& spell) {
        const std::string_view* known = cache_.find(key, owner);
        return known != nullptr ? *known : cache_.add(*texts_.emplace(spell()).first, key, owner);
    }

private:
    std::unordered_set<std::string> texts_;
    Cache<std::string_view, 18> cache_;
    std::uint32_t owners_ = 0;
};

/// What the finders of one pass share. All of it outlives them.
struct FinderSetup {
    /// It has all CPUs.
    const Plan* plan;
    const Plan* selection;
    SpanPicker* picker;
    Environments* environments;
    SpanNames* names;
    SpanNeeds needs;
    SpanReader* reader;
    std::function<void(FoundSpan&)> deliver;
    std::function<void(const std::string&)> notice;

    [[nodiscard]] const Catalog& catalog() const { return plan->captures[0]->catalog; }
};

class SpanFinder {
public:
    using Types = std::vector<const EventType*>;

    explicit SpanFinder(FinderSetup setup) : setup_(std::move(setup)) {}
    SpanFinder(const SpanFinder&) = delete;
    SpanFinder& operator=(const SpanFinder&) = delete;
    virtual ~SpanFinder() = default;

    /// It gets the records of its types in the window, in order.
    virtual void see(const Record& record, const Lane& lane) = 0;
    /// With `sees_all`, it gets each record of any type here first.
    virtual void see_any(const Record& /*record*/, const Lane& /*lane*/) {}
    virtual void see_loss(const Lane& /*lane*/) {}
    /// Delivers what has not ended by this time.
    virtual void finish(std::uint64_t /*end*/) {}
    /// Adds what it knows of the span that it is just delivering.
    virtual void explain(Latencies::Case& /*worst*/) {}

    /// From now on, no span that is shorter will be explained.
    virtual void set_shortest_case(std::uint64_t /*duration*/) {}

    /// The types that start a span, that end one, and that it needs besides. The first of each stands for all.
    Types starts;
    Types ends;
    Types others;
    /// Whether spans can be found without any of `starts`.
    bool needs_only_ends = false;
    /// A trace must have records of one of the first so many `ends`.
    std::size_t required_ends = SIZE_MAX;
    bool sees_all = false;
    /// The one instance that feeds it, for each type. With none, all do.
    std::optional<EventSources> sources;

protected:
    /// Those of these names, set apart by spaces, that the catalog has.
    [[nodiscard]] Types types_named(std::string_view system, std::string_view names) const;
    /// Once its types are set: only one instance is to feed it, so that nothing is seen twice.
    void take_one_instance();

    FilterMatch match(const Record& record, const Lane& lane) const { return setup_.picker->match(record, lane); }
    void keep(KeptEvent& kept, const Record& record, const Lane& lane) const {
        kept.keep(record, lane, match(record, lane), setup_.needs.payloads);
    }
    [[nodiscard]] FoundSpan span_to(SpanKind kind, const KeptEvent& first, const Record& last, const Lane& lane) const {
        return FoundSpan::between(kind, first, SpanEvent::of(last, lane), match(last, lane));
    }
    void deliver(FoundSpan& span, std::string_view name) const {
        span.name = name;
        setup_.deliver(span);
    }
    void deliver(FoundSpan&& span, std::string_view name) const { deliver(span, name); }

    FinderSetup setup_;
};

std::unique_ptr<SpanFinder> make_scheduler_finder(const FinderSetup& setup, bool waits, bool states);
std::unique_ptr<SpanFinder> make_syscall_finder(const FinderSetup& setup);
std::unique_ptr<SpanFinder> make_block_finder(const FinderSetup& setup);
std::unique_ptr<SpanFinder> make_work_finder(const FinderSetup& setup);
std::unique_ptr<SpanFinder> make_call_finder(const FinderSetup& setup);
std::unique_ptr<SpanFinder> make_marker_finder(const FinderSetup& setup);
std::unique_ptr<SpanFinder> make_timerlat_finder(const FinderSetup& setup);
std::unique_ptr<SpanFinder> make_osnoise_finder(const FinderSetup& setup);
/// Throws Error, with what to record, if the trace has no such events.
std::unique_ptr<SpanFinder> make_pair_finder(const FinderSetup& setup, const SpanQuery& query);

}  // namespace traceevt
