// The ways through a trace's events: pulled in order, pushed to all cores, or one by its position.
#include <thread>

#include "api/event_batch.hpp"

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

    std::vector<Damage> damage;

protected:
    Job job_;
    Plan plan_;
    TaskNaming names_;
    EventBatch events_;
};

namespace {

using detail::EventBatch;

constexpr Accepts kAnyTrace{.several_files = true, .live_pages = true};

/// A Stream that the caller pulls, with other threads loading ahead.
class PulledEvents final : public detail::EventSource {
public:
    PulledEvents(const Trace& trace, const Selection& selection)
        : EventSource(trace, selection, kAnyTrace),
          worker_{Loader{plan_}},
          stream_(plan_, {.threads = plan_.threads, .with_origins = true, .names = &names_}) {
        try {
            while (helpers_.size() + 1 < stream_.threads()) helpers_.emplace_back([this] { help(); });
        } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer threads give the same result.
        }
    }
    PulledEvents(const PulledEvents&) = delete;
    PulledEvents& operator=(const PulledEvents&) = delete;
    ~PulledEvents() override { stream_.cancel(); }

    std::span<const Event> next_events() override {
        while (!has_ended_) {
            if (batch_ != nullptr) stream_.release(*std::exchange(batch_, nullptr));
            batch_ = take_batch();
            if (batch_ == nullptr) break;
            for (const Damage& found : batch_->damage) {
                if (damage.size() < kMostDamageKept) damage.push_back(found);
                job_.run().on_damage(found);
            }
            job_.run().on_progress(batch_->stored_size);
            if (const std::span<const Event> events = events_.events_of(*batch_); !events.empty()) return events;
        }
        return {};
    }

private:
    static constexpr std::size_t kMostDamageKept = 1000;

    /// Null at the end. After an exception the stream is of no more use.
    RecordBatch* take_batch() {
        has_ended_ = true;
        if (RecordBatch* batch = stream_.take(worker_)) {
            has_ended_ = false;
            return batch;
        }
        helpers_.clear();
        if (failure_) std::rethrow_exception(failure_);
        job_.finish();
        return nullptr;
    }

    void help() {
        try {
            Stream::Worker worker{Loader{plan_}};
            stream_.help(worker);
        } catch (...) {
            const std::scoped_lock lock{failure_mutex_};
            failure_ = std::current_exception();
            stream_.cancel();
        }
    }

    Stream::Worker worker_;
    Stream stream_;
    RecordBatch* batch_ = nullptr;
    bool has_ended_ = false;
    std::mutex failure_mutex_;
    std::exception_ptr failure_;
    std::vector<std::jthread> helpers_;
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
    return source_->damage;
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
