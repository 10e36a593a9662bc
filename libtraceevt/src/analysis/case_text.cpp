#include "analysis/case_text.hpp"

#include <fmt/format.h>

#include "base/text_table.hpp"
#include "spans/span_text.hpp"

namespace traceevt {
namespace {

template <class Task>
std::string task_with_priority(const Task& task, std::optional<std::int32_t> priority) {
    return task_text(task.pid, task.name.value_or("")) + (priority ? fmt::format(" (priority {})", *priority) : "");
}

std::string context_text(const WaitCauses::Waker& waker) {
    using enum WaitCauses::Context;
    if (waker.context == Task) return "its own code";
    if (waker.context == Unknown) return "not known, since the text has no flags";
    if (waker.context == Nmi) return "an NMI";
    const std::string_view kind = waker.context == HardIrq ? "hard" : "soft";
    return waker.interrupt ? fmt::format("the {} interrupt {}", kind, *waker.interrupt)
                           : fmt::format("a {} interrupt", kind);
}

class CaseWriter {
public:
    explicit CaseWriter(const Latencies& latencies)
        : clock_(latencies.unit), unit_(duration_unit(latencies.kind, latencies.unit)) {}

    std::string write(const Latencies::Case& worst) {
        text_ = fmt::format("{}: {} on CPU {} at {}\n", length(worst.duration),
                            printable(task_with_priority(worst, worst.causes ? worst.causes->priority : std::nullopt)),
                            cpu_text(worst.cpu), time_text(worst.end, clock_));
        if (worst.causes) {
            add_causes(*worst.causes);
        } else if (!worst.text.empty()) {
            text_ += fmt::format("{:4}{}\n", "", printable(worst.text));
        }
        if (worst.call) add_call(*worst.call);
        if (worst.command.empty()) return text_;
        return text_ + fmt::format("    {}\n    {}\n", printable(worst.command), printable(worst.timeline_command));
    }

private:
    [[nodiscard]] std::string length(std::uint64_t value) const { return short_duration(value, unit_); }
    void add(std::string_view label, const std::string& what) {
        text_ += fmt::format("{:4}{:16}{}\n", "", label, printable(what));
    }
    void add_length(std::string_view label, std::uint64_t value, std::string_view remark = "") {
        if (value != 0) add(label, length(value).append(remark));
    }

    /// A line for each of the first few, and one for the rest.
    template <class Item, class Describe>
    void add_longest(std::string_view label, const std::vector<Item>& items, std::uint64_t Item::* duration,
                     const Describe& describe) {
        constexpr std::size_t kShown = 4;
        std::uint64_t rest = 0;
        for (std::size_t i = 0; i < items.size(); ++i) {
            if (i < kShown) {
                add(i == 0 ? label : "", fmt::format("{} for {}", describe(items[i]), length(items[i].*duration)));
            } else {
                rest += items[i].*duration;
            }
        }
        if (items.size() > kShown) add("", fmt::format("{} more for {}", items.size() - kShown, length(rest)));
    }

    void add_causes(const WaitCauses& causes) {
        if (const std::optional<WaitCauses::Waker>& waker = causes.waker) {
            add("woken by:",
                fmt::format("{} on CPU {}", task_with_priority(*waker, waker->priority), cpu_text(waker->cpu)));
            add("from:", context_text(*waker));
        } else {
            add("woken by:", "not known; record sched_waking");
        }
        add_length("waker's side:", causes.waker_side);
        for (const WaitCauses::Queue& queue : causes.queues) {
            add("run queue:", fmt::format("CPU {} for {}", cpu_text(queue.cpu), length(queue.end - queue.start)));
            std::vector<WaitCauses::Turn> turns = queue.turns;
            std::erase_if(turns, [](const WaitCauses::Turn& turn) { return turn.pid == 0 || turn.length == 0; });
            add_longest("  ran instead:", turns, &WaitCauses::Turn::length,
                        [](const WaitCauses::Turn& turn) { return task_with_priority(turn, turn.priority); });
            add_length("  hard IRQs:", queue.hard_irq);
            add_length("  soft IRQs:", queue.soft_irq);
            if (const auto idle = std::ranges::find(queue.turns, 0, &WaitCauses::Turn::pid); idle != queue.turns.end())
                add_length("  idle:", idle->length, ", waiting for the CPU to wake");
            add_length("  not known:", queue.unknown);
        }
        for (const WaitCauses::Silence& silence : causes.silences) {
            add("silence:", fmt::format("CPU {} logged nothing from {} to {}", silence.cpu,
                                        silence.start ? time_text(*silence.start, clock_) : "the start",
                                        silence.end ? time_text(*silence.end, clock_) : "the wait's end"));
        }
    }

    void add_call(const Latencies::CallContext& call) {
        if (!call.callers.empty()) add("called from:", fmt::format("{}", fmt::join(call.callers, " > ")));
        add_longest("children:", call.children, &Latencies::Callee::total, [](const Latencies::Callee& child) {
            return child.calls == 1 ? child.name : fmt::format("{} ({} calls)", child.name, grouped(child.calls));
        });
        add("self:", call.self ? length(*call.self) : "not known: its entry was lost, or is before the window");
    }

    TimeUnit clock_;
    TimeUnit unit_;
    std::string text_;
};

}  // namespace

std::string case_text(const Latencies::Case& worst, const Latencies& latencies) {
    return CaseWriter{latencies}.write(worst);
}

}  // namespace traceevt
