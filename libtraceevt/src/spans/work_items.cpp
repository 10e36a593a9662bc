// The runs of a workqueue's items.
#include "base/cached_map.hpp"
#include "spans/finder.hpp"
#include "values/field_text.hpp"
#include "values/number_field.hpp"

namespace traceevt {
namespace {

class WorkFinder final : public SpanFinder {
public:
    explicit WorkFinder(const FinderSetup& setup)
        : SpanFinder(setup),
          functions_(*setup.plan, *setup.environments, "function"),
          name_owner_(setup.names->new_owner()) {
        starts = types_named("workqueue", "workqueue_execute_start");
        ends = types_named("workqueue", "workqueue_execute_end");
        if (!starts.empty()) started_work_ = {starts[0], "work"};
        if (!ends.empty()) ended_work_ = {ends[0], "work"};
        take_one_instance();
    }

    void see(const Record& record, const Lane& lane) override {
        const Bytes payload = record.payload();
        // A bottom-half item runs in a soft interrupt, which can break into a worker's own.
        const bool is_in_task = StackOwners::context_of(payload) == 0;
        Run& run = runs_[task_key(pid_of(record, lane), record.lane, lane)][is_in_task ? 0 : 1];
        if (starts.empty() || record.type != starts[0]->id()) {
            if (!run.is_open || run.work != ended_work_.in(payload)) return;
            run.is_open = false;
            return deliver(span_to(SpanKind::Workqueue, run.start, record, lane), run.name);
        }
        if (run.is_open) deliver(FoundSpan::from(SpanKind::Workqueue, run.start), run.name);
        run.is_open = true;
        run.work = started_work_.in(payload);
        keep(run.start, record, lane);
        FieldText* function = functions_.of(lane.boot, record.type);
        run.name = function == nullptr ? "?" : setup_.names->of(name_owner_, function->key_of(payload), [&] {
            return function->text_of(payload);
        });
    }

    void finish(std::uint64_t end) override {
        for (const auto& [task, runs] : runs_) {
            for (const Run& run : runs) {
                if (run.is_open) deliver(FoundSpan::from(SpanKind::Workqueue, run.start, end), run.name);
            }
        }
    }

private:
    struct Run {
        bool is_open = false;
        std::optional<std::uint64_t> work;
        std::string_view name;
        KeptEvent start;
    };

    NumberField started_work_;
    NumberField ended_work_;
    FieldTexts functions_;
    std::uint32_t name_owner_;
    CachedMap<std::array<Run, 2>> runs_;
};

}  // namespace

std::unique_ptr<SpanFinder> make_work_finder(const FinderSetup& setup) {
    return std::make_unique<WorkFinder>(setup);
}

}  // namespace traceevt
