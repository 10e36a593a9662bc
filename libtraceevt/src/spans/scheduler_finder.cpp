// The scheduler model's waits and spells as spans.
#include <fmt/core.h>

#include "spans/wait_explainer.hpp"
#include "stream/survey.hpp"

namespace traceevt {
namespace {

class SchedulerFinder final : public SpanFinder, SchedulerListener {
public:
    SchedulerFinder(const FinderSetup& setup, bool waits, bool states)
        : SpanFinder(setup),
          events_(*setup.selection, 0, *setup.picker),
          model_(*setup.plan, {waits, states, setup.needs.payloads}, *this) {
        const SchedulerTypes& types = events_.types();
        sources = events_.sources();
        ends = {types.context_switch};
        starts = {types.waking, types.wakeup, types.wakeup_new};
        others = {types.migrate};
        if (states) {
            starts.insert(starts.begin(), types.context_switch);
            ends = starts;
            // Without switches there are no states, though a wake-up can end one.
            required_ends = 1;
        } else if (has_records(*setup.plan, types.waking)) {
            starts_with_waking_ = true;
        } else {
            starts.erase(starts.begin(), starts.begin() + (has_records(*setup.plan, types.wakeup) ? 1 : 2));
        }
        if (types.context_switch == nullptr) ends.clear();
        for (Types* list : {&starts, &ends, &others}) std::erase(*list, nullptr);
        if (!waits || !setup.needs.causes || ends.empty()) return;
        explainer_.emplace(setup, sources->of(types.context_switch));
        sees_all = true;
    }

    void see_any(const Record& record, const Lane& lane) override { explainer_->see(record, lane); }

    void see(const Record& record, const Lane& lane) override {
        const SchedulerEvent* event = events_.read(record, lane);
        if (event == nullptr) return;
        if (event->kind == SchedulerEvent::Kind::Switch) {
            if (explainer_) explainer_->see_switch(*event, model_);
            setup_.reader->see_switch(*event);
        }
        model_.see(*event);
    }

    void see_loss(const Lane& lane) override {
        model_.see_loss(static_cast<std::size_t>(&lane - setup_.plan->lanes.data()));
        if (explainer_) explainer_->see_loss(lane);
    }

    void finish(std::uint64_t end) override {
        end_ = end;
        model_.finish();
        if (model_.misfit_switches() == 0) return;
        setup_.notice(fmt::format(
            "{} switches are away from another task than their CPU had, so some were not recorded; the time before "
            "each is unknown",
            model_.misfit_switches()));
    }

    void explain(Latencies::Case& worst) override {
        if (explainer_) worst.causes = explainer_->explain(*delivering_);
    }

    void set_shortest_case(std::uint64_t duration) override {
        if (explainer_) explainer_->set_shortest_wait(duration);
    }

private:
    void see_wait(const Wait& wait, const SchedulerEvent* last) override {
        // Its start lies before the window, or was not recorded.
        if (last != nullptr && starts_with_waking_ && !wait.has_waking && !wait.is_new_task) return;
        FoundSpan span = span_of(SpanKind::Wakeup, wait.first, last);
        span.pid = wait.task.pid;
        span.comm = wait.task.name;
        span.hides_waker = wait.hides_waker;
        if (last == nullptr) span.expected_cpu = wait.cpu;
        delivering_ = &wait;
        deliver(span, "");
    }

    void see_spell(const Spell& spell, const SchedulerEvent* last) override {
        deliver_spell(spell, span_of(SpanKind::State, spell.first, last));
    }

    void see_open_spell(const Spell& spell) override {
        deliver_spell(spell, FoundSpan::from(SpanKind::State, spell.first, end_));
    }

    void see_move(std::int32_t pid, std::uint64_t time) override { setup_.reader->see_move(pid, time); }

    static FoundSpan span_of(SpanKind kind, const KeptEvent& first, const SchedulerEvent* last) {
        if (last == nullptr) return FoundSpan::from(kind, first);
        return FoundSpan::between(kind, first, SpanEvent::of(*last->record, *last->lane), last->match);
    }

    void deliver_spell(const Spell& spell, FoundSpan span) const {
        static constexpr std::array<std::string_view, 7> kNames{"unknown",  "running", "waiting", "preempted",
                                                                "sleeping", "blocked", "exited"};
        if (!setup_.needs.overview && (spell.pid == 0 || spell.state == TaskState::Exited)) return;
        span.state = spell.state;
        span.pid = spell.pid;
        span.comm = spell.name;
        if (spell.state == TaskState::Running) span.reach = FoundSpan::Reach::OwnCpus;
        deliver(span, kNames[static_cast<std::size_t>(spell.state)]);
    }

    SchedulerEvents events_;
    Scheduler model_;
    std::optional<WaitExplainer> explainer_;
    bool starts_with_waking_ = false;
    const Wait* delivering_ = nullptr;
    std::uint64_t end_ = 0;
};

}  // namespace

std::unique_ptr<SpanFinder> make_scheduler_finder(const FinderSetup& setup, bool waits, bool states) {
    return std::make_unique<SchedulerFinder>(setup, waits, states);
}

}  // namespace traceevt
