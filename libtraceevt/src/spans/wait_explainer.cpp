#include "spans/wait_explainer.hpp"

#include "base/limits.hpp"

namespace traceevt {

WaitExplainer::WaitExplainer(const FinderSetup& setup, const Instance* scheduler)
    : plan_(setup.plan), interrupts_(setup_for_interrupts(setup), true, true) {
    const auto lane = std::ranges::find(plan_->lanes, scheduler, &Lane::instance);
    if (lane != plan_->lanes.end()) boot_ = lane->boot;
}

FinderSetup WaitExplainer::setup_for_interrupts(FinderSetup setup) {
    setup.needs = {.overview = true};
    setup.deliver = [this](const FoundSpan& span) {
        history_.see_interrupt(*plan_->lanes[span.last.lane].cpu,
                               {span.start, span.end, span.kind == SpanKind::Irq, span.name});
        // Switches may never come.
        if (history_.size() > 2 * limits::kSwitchesKept) history_.forget_before(0);
    };
    return setup;
}

void WaitExplainer::see_switch(const SchedulerEvent& event, Scheduler& model) {
    static constexpr std::size_t kLeastBetweenTrims = 4096;
    if (!event.lane->cpu) return;
    if (history_.size() >= next_trim_) {
        history_.forget_before(model.oldest_wait().value_or(event.time()));
        next_trim_ = history_.size() + std::max(kLeastBetweenTrims, 4 * model.task_count());
    }
    history_.see_switch(*event.lane->cpu, event);
}

WaitCauses::Waker WaitExplainer::waker_of(const Wait& wait) {
    using Context = WaitCauses::Context;
    WaitCauses::Waker waker{.pid = wait.first.pid(),
                            .name = unless_empty(wait.first.comm.view()),
                            .cpu = plan_->lanes[wait.first.lane()].cpu,
                            .context = wait.has_flags ? static_cast<Context>(wait.waker_context) : Context::Unknown};
    if (!waker.cpu) return waker;
    if (const auto* task = history_.task_at(*waker.cpu, wait.start()); task != nullptr && task->pid == waker.pid) {
        waker.name = unless_empty(task->name.view());
        waker.priority = task->priority;
    }
    const std::optional<CpuHistory::HandlerRun> open = interrupts_.open_run(*waker.cpu, wait.end);
    const CpuHistory::HandlerRun* interrupt = history_.interrupt_at(*waker.cpu, wait.start());
    if (interrupt == nullptr && open && open->start <= wait.start()) interrupt = &*open;
    if (interrupt != nullptr && waker.context == (interrupt->is_hard ? Context::HardIrq : Context::SoftIrq))
        waker.interrupt = interrupt->name;
    return waker;
}

WaitCauses WaitExplainer::explain(const Wait& wait) {
    std::uint64_t now = std::clamp(wait.stays[0].from, wait.start(), wait.end);
    WaitCauses causes{wait.task.priority, wait.hides_waker ? std::nullopt : std::optional{waker_of(wait)},
                      now - wait.start()};
    for (std::size_t i = 0; i < wait.stays.size(); ++i) {
        const bool is_last = i + 1 == wait.stays.size();
        const std::uint64_t end = is_last ? wait.end : std::clamp(wait.stays[i + 1].from, now, wait.end);
        if (end == now && !is_last) continue;
        WaitCauses::Queue& queue = causes.queues.emplace_back(WaitCauses::Queue{wait.stays[i].cpu, now, end});
        history_.fill(queue, queue.cpu ? interrupts_.open_run(*queue.cpu, wait.end) : std::nullopt);
        silences_.add(queue, wait.end - wait.start(), causes.silences);
        now = end;
    }
    return causes;
}

}  // namespace traceevt
