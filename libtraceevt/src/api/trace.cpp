#include "analysis/explain.hpp"
#include "api/event_source.hpp"
#include "filter/event_names.hpp"
#include "input/open.hpp"
#include "stream/survey.hpp"

namespace traceevt {
namespace {

std::shared_ptr<const Capture> with_times_checked(Capture capture) {
    keep_times_above_zero(capture);
    return std::make_shared<const Capture>(std::move(capture));
}

}  // namespace

Trace Trace::open(const std::filesystem::path& path, const OpenOptions& options) {
    return Trace{with_times_checked(open_capture(path, options))};
}

Trace Trace::from_bytes(Bytes bytes, const OpenOptions& options) {
    return Trace{with_times_checked(open_capture(memory_source(std::string{as_text(bytes)}, "bytes"), options))};
}

const Catalog& Trace::catalog() const noexcept {
    return capture_->catalog;
}

const EventType& Trace::event_type(std::string_view name) const {
    return one_type_named(catalog(), name);
}

Events Trace::events(const Selection& selection) const {
    return Events{std::make_unique<detail::EventSource>(capture_, selection)};
}

Events Trace::event_at(Position position) const {
    return Events{std::make_unique<detail::EventSource>(capture_, position)};
}

std::optional<Explanation> Trace::explain(std::uint64_t time, const Selection& selection) const {
    return explain_nearest(Plan{*capture_, request_of(selection)}, time, [&](const Damage& damage) {
        if (selection.on_damage) selection.on_damage(damage);
    });
}

std::optional<std::pair<std::uint64_t, std::uint64_t>> Trace::time_span() const {
    const std::optional<TimeSpan> span = traceevt::time_span(Plan{*capture_});
    return span ? std::optional{std::pair{span->first, span->last}} : std::nullopt;
}

std::uint64_t Trace::parse_time(std::string_view text) const {
    return resolve_time({capture_.get()}, text);
}

bool Trace::counts_nanoseconds() const {
    return capture_->unit() == TimeUnit::Nanoseconds;
}

std::uint32_t Trace::cpu_count() const noexcept {
    return capture_->cpu_count;
}

std::vector<std::string> Trace::instances() const {
    std::vector<std::string> names;
    for (const Instance& instance : capture_->instances) names.push_back(instance.name);
    return names;
}

std::vector<Damage> Trace::damage() const {
    return capture_->damage->entries();
}

}  // namespace traceevt
