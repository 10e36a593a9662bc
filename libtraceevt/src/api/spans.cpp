#include <traceevt/spans.hpp>

#include "spans/pulled_spans.hpp"

namespace traceevt {

class detail::SpanSource {
public:
    SpanSource(const Trace& trace, const Selection& selection, const SpanQuery& query)
        : spans_(trace, selection, query) {}

    const Span* next() {
        if (ready_.empty()) ready_ = spans_.next();
        if (ready_.empty()) return nullptr;
        const FoundSpan& found = ready_.front();
        ready_ = ready_.subspan(1);
        const std::string_view task_name = spans_.pass().task_name(found);
        span_ = {found.kind,
                 found.start,
                 found.end,
                 found.duration,
                 found.pid,
                 task_name.empty() ? std::nullopt : std::optional{task_name},
                 spans_.pass().lane_of(found).cpu,
                 found.name,
                 raw_event(found.first),
                 raw_event(found.last)};
        return &span_;
    }

    [[nodiscard]] SpansSetAside set_aside() { return spans_.pass().set_aside(); }

private:
    RawEvent raw_event(const SpanEvent& event) {
        if (event.payload.empty()) return {};
        const Lane& lane = spans_.pass().plan().lanes[event.lane];
        return {lane.capture->catalog.find(event.type), event.payload, event.time, lane.instance->name};
    }

    PulledSpans spans_;
    std::span<const FoundSpan> ready_;
    Span span_;
};

Spans::Spans(std::unique_ptr<detail::SpanSource> source) : source_(std::move(source)) {}
Spans::Spans(Spans&& other) noexcept = default;
Spans& Spans::operator=(Spans&& other) noexcept = default;
Spans::~Spans() = default;

const Span* Spans::next() {
    return source_->next();
}

SpansSetAside Spans::set_aside() const {
    return source_->set_aside();
}

Spans Trace::spans(const SpanQuery& query, const Selection& selection) const {
    return Spans{std::make_unique<detail::SpanSource>(*this, selection, query)};
}

Spans Trace::spans(SpanKind kind, const Selection& selection) const {
    return spans(SpanQuery{kind}, selection);
}

}  // namespace traceevt
