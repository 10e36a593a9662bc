// The timerlat and osnoise tracers. Each record tells a whole span, which has just ended.
#include "base/strings.hpp"
#include "spans/finder.hpp"
#include "stream/survey.hpp"
#include "values/field_text.hpp"
#include "values/number_field.hpp"

namespace traceevt {
namespace {

class MeasurementFinder final : public SpanFinder {
public:
    MeasurementFinder(const FinderSetup& setup, SpanKind kind)
        : SpanFinder(setup),
          kind_(kind),
          contexts_(*setup.plan, *setup.environments, "context"),
          name_owner_(setup.names->new_owner()) {
        needs_only_ends = true;
        ends = types_named("ftrace", name(kind));
        // The events tell of the same noise as the tracer's periods do, and can be recorded with timerlat too.
        if (kind == SpanKind::Osnoise && !has_records(*setup.plan, ends))
            ends = types_named("osnoise", "irq_noise softirq_noise thread_noise nmi_noise");
        for (const EventType* type : ends) {
            if (type->name() == "timerlat") {
                layouts_.push_back({type, {type, "timer_latency"}, {type, "timer_latency"}});
            } else if (type->name() == "osnoise") {
                layouts_.push_back({type, {type, "noise"}, {type, "runtime"}, kMicrosecond, "period"});
            } else {
                const std::string_view source = std::string_view{type->name()}.substr(0, type->name().find('_'));
                layouts_.push_back({type, {type, "duration"}, {type, "duration"}, 1, source});
            }
        }
        take_one_instance();
    }

    void see(const Record& record, const Lane& lane) override {
        const Bytes payload = record.payload();
        const Layout& layout =
            *std::ranges::find(layouts_, record.type, [](const Layout& one) { return one.type->id(); });
        const std::optional<std::uint64_t> duration = layout.duration.in(payload);
        if (!duration) return;
        FoundSpan span{.kind = kind_,
                       .reach = FoundSpan::Reach::None,
                       .match = match(record, lane),
                       .pid = pid_of(record, lane),
                       .comm = KeptEvent::sampled_comm(record, lane),
                       .last = SpanEvent::of(record, lane)};
        span.first = {.lane = record.lane};
        const std::uint64_t extent = lane.unit() == TimeUnit::Ticks ? 0 : layout.extent.in(payload).value_or(0);
        span.set_times(record.time - std::min(record.time, extent * layout.scale), record.time);
        span.duration = *duration * layout.scale;
        FieldText* context = contexts_.of(lane.boot, record.type);
        deliver(span, context == nullptr ? layout.name : setup_.names->of(name_owner_, context->key_of(payload), [&] {
            return context->text_of(payload);
        }));
    }

private:
    struct Layout {
        const EventType* type;
        NumberField duration;
        /// How long before the record it began.
        NumberField extent;
        /// The nanoseconds in one of those.
        std::uint64_t scale = 1;
        std::string_view name;
    };

    SpanKind kind_;
    std::vector<Layout> layouts_;
    FieldTexts contexts_;
    std::uint32_t name_owner_;
};

}  // namespace

std::unique_ptr<SpanFinder> make_timerlat_finder(const FinderSetup& setup) {
    return std::make_unique<MeasurementFinder>(setup, SpanKind::Timerlat);
}

std::unique_ptr<SpanFinder> make_osnoise_finder(const FinderSetup& setup) {
    return std::make_unique<MeasurementFinder>(setup, SpanKind::Osnoise);
}

}  // namespace traceevt
