// The ways through a trace's events: pulled in order, pushed to all cores, or one by its position.
#include "api/event_batch.hpp"
#include "stream/pulled_stream.hpp"

namespace traceevt {

/// What stands behind Events.
class detail::EventSource {
public:
    EventSource(const Trace& trace, const Selection& selection, Accepts accepts)
        : job_(trace, selection, accepts),
          plan_(job_.plan().with({.task_names = true})),
          names_(plan_),
          events_(plan_, names_, selection.losses) {}
    EventSource(const EventSource&) = delete;
    EventSource& operator=(const EventSource&) = delete;
    virtual ~EventSource() = default;

    /// Empty at the end. The events before are no longer valid.
    virtual std::span<const Event> next_events() = 0;
    [[nodiscard]] virtual std::vector<Damage> damage() const { return {}; }

protected:
    Job job_;
    Plan plan_;
    TaskNaming names_;
    EventBatch events_;
};

namespace {

using detail::EventBatch;

constexpr Accepts kAnyTrace{.several_files = true, .live_pages = true};

class PulledEvents final : public detail::EventSource {
public:
    PulledEvents(const Trace& trace, const Selection& selection)
        : EventSource(trace, selection, kAnyTrace),
          stream_(job_, plan_, {.threads = plan_.threads, .with_origins = true, .names = &names_}) {}

    std::span<const Event> next_events() override {
        if (stream_.has_ended()) return {};
        while (RecordBatch* batch = stream_.next()) {
            if (const std::span<const Event> events = events_.events_of(*batch); !events.empty()) return events;
        }
        job_.finish();
        return {};
    }
    [[nodiscard]] std::vector<Damage> damage() const override { return stream_.damage; }

private:
    PulledStream stream_;
};

class EventAtPosition final : public detail::EventSource {
public:
    EventAtPosition(const Trace& trace, Position position) : EventSource(trace, {}, {.several_files = true}) {
        const auto lane =
            std::ranges::find(plan_.lanes, position.stream, [&](const Lane& one) { return stream_of(plan_, one); });
        if (lane != plan_.lanes.end()) {
            const std::unique_ptr<Feed> feed = make_feed(plan_, static_cast<std::size_t>(lane - plan_.lanes.begin()));
            Loader loader{plan_};
            feed->go_to(position.block);
            if (feed->claim(block_, loader)) feed->fill(block_, loader);
        }
        for (Record& record : block_.records()) {
            if (!record.has(Record::Loss) &&
                record.data - as_bytes(block_.bytes).data() == std::int64_t{position.offset})
                batch_ = {.records = {&record, 1}, .origins = {&block_}};
        }
        if (batch_.records.empty() || block_.address != position.block)
            throw Error(trace.name(), std::nullopt, "there is no event at this position", Error::Kind::Request);
    }

    std::span<const Event> next_events() override {
        return std::exchange(was_delivered_, true) ? std::span<const Event>{} : events_.events_of(batch_);
    }

private:
    LoadedBlock block_;
    RecordBatch batch_;
    bool was_delivered_ = false;
};

class BatchVisitor final : public Renderer {
public:
    BatchVisitor(const Plan& plan, const TaskNaming& names, bool with_losses,
                 const std::function<void(const Batch&)>& visit)
        : events_(plan, names, with_losses), visit_(&visit) {}

    void render(RecordBatch& batch, const std::function<void()>& /*flush*/) override {
        if (const std::span<const Event> events = events_.events_of(batch); !events.empty())
            (*visit_)({batch.number, events});
    }

private:
    EventBatch events_;
    const std::function<void(const Batch&)>* visit_;
};

}  // namespace

Events::Events(std::unique_ptr<detail::EventSource> source) : source_(std::move(source)) {}
Events::Events(Events&& other) noexcept = default;
Events& Events::operator=(Events&& other) noexcept = default;
Events::~Events() = default;

bool Events::refill() {
    next_ = end_ = nullptr;
    const std::span<const Event> events = source_->next_events();
    next_ = events.data();
    end_ = next_ + events.size();
    return !events.empty();
}

std::vector<Damage> Events::damage() const {
    return source_->damage();
}

Events Trace::events(const Selection& selection) const {
    Selection own = selection;
    own.threads = selection.threads.value_or(1);
    return Events{std::make_unique<PulledEvents>(*this, own)};
}

Events Trace::event_at(Position position) const {
    return Events{std::make_unique<EventAtPosition>(*this, position)};
}

void Trace::for_each_batch(const Selection& selection, const std::function<void(const Batch&)>& visit) const {
    Job job{*this, selection, kAnyTrace};
    const Plan plan = job.plan().with({.task_names = true});
    TaskNaming names{plan};
    const auto make_visitor = [&] { return std::make_unique<BatchVisitor>(plan, names, selection.losses, visit); };
    run_pipeline(plan, {.with_origins = true, .names = &names, .make_renderer = make_visitor}, job.run());
    job.finish();
}

}  // namespace traceevt
