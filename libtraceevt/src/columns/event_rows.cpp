#include "columns/event_rows.hpp"

namespace traceevt {

TableContext::TableContext(const Trace& trace) : columns(trace), is_merged(columns.captures().size() > 1) {
    for (const Capture* capture : columns.captures()) {
        has_instances = has_instances || capture->instances.size() > 1;
        has_samples = has_samples || capture->has_samples();
        has_periods = has_periods || capture->has_periods;
        has_times = has_times && capture->has_times();
    }
}

const EventDictionary& TableContext::dictionary() {
    if (!dictionary_) dictionary_.emplace(columns.captures());
    return *dictionary_;
}

EventHeading::EventHeading(TableBuilder& table, TableContext& context, bool with_event)
    : context_(&context),
      ts_(table.offer("ts", kIntegerColumn<std::int64_t>)),
      cpu_(table.offer("cpu", kIntegerColumn<std::uint32_t>)),
      pid_(table.offer("pid", kIntegerColumn<std::int32_t>)),
      comm_(table.offer("comm", kTextColumn)) {
    if (context.has_instances) instance_ = table.offer("instance", kTextColumn);
    if (context.is_merged) file_ = table.offer("file", kIntegerColumn<std::uint32_t>);
    if (with_event) event_ = table.offer("event", kIntegerColumn<std::int32_t>);
    if (event_ == nullptr) return;
    dictionary_ = &context.dictionary();
    event_->dictionary = dictionary_->words();
}

void EventHeading::offer_period(TableBuilder& table) {
    if (context_->has_periods) period_ = table.offer("period", kIntegerColumn<std::uint64_t>);
}

void EventHeading::add_rows(EventList events) {
    if (ts_ != nullptr && context_->has_times) {
        ts_->numbers(events, [](const Event* event) { return event->timestamp(); });
    } else if (ts_ != nullptr) {
        for (const Event* event : events) {
            const bool has_time = context_->columns.captures()[event->file()]->has_times();
            ts_->number_or_null(has_time ? std::optional{event->timestamp()} : std::nullopt);
        }
    }
    if (cpu_ != nullptr) {
        for (const Event* event : events) cpu_->number_or_null(event->cpu());
    }
    if (pid_ != nullptr || comm_ != nullptr) {
        pids_.resize(events.size());
        std::ranges::transform(events, pids_.begin(), [](const Event* event) { return event->pid(); });
    }
    if (pid_ != nullptr) pid_->numbers(std::span{pids_}, [](std::int32_t pid) { return pid; });
    if (comm_ != nullptr) {
        for (std::size_t i = 0; i < events.size(); ++i) context_->add_task_name(*comm_, *events[i], pids_[i]);
    }
    if (instance_ != nullptr) {
        for (const Event* event : events) instance_->text(event->instance());
    }
    if (file_ != nullptr)
        file_->numbers(events, [](const Event* event) { return static_cast<std::uint32_t>(event->file()); });
    if (event_ != nullptr) {
        for (const Event* event : events) dictionary_->add_row(*event_, event->type(), context_->file_of(*event));
    }
    if (period_ != nullptr) period_->numbers(events, [](const Event* event) { return event->period(); });
}

}  // namespace traceevt
