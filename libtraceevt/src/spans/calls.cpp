// A function graph's calls as spans.
#include "spans/call_stacks.hpp"
#include "spans/finder.hpp"

namespace traceevt {
namespace {

class CallFinder final : public SpanFinder {
public:
    explicit CallFinder(const FinderSetup& setup) : SpanFinder(setup), stacks_(*setup.plan, *setup.picker) {
        for (const EventType* type : stacks_.graph().types())
            (type->id() == stacks_.graph().exit_kind().type ? ends : starts).push_back(type);
        // With `tracing_thresh` the kernel logs only exits, which hold their durations.
        needs_only_ends = true;
        for (std::size_t boot = 0; boot < setup.plan->boots.size(); ++boot) owners_.push_back(setup.names->new_owner());
    }

    void see(const Record& record, const Lane& lane) override {
        const auto abandon = [&](const Frame& frame, const Stack& stack) { deliver_open(frame, stack, std::nullopt); };
        if (!stacks_.see(record, lane, step_, abandon)) return;
        if (step_.stack->index >= extras_.size()) extras_.resize(step_.stack->index + 1);
        Extras& extras = extras_[step_.stack->index];
        if (step_.is_entry) return see_entry(extras, record, lane);

        FoundSpan span{.kind = SpanKind::Function,
                       .reach = FoundSpan::Reach::OwnCpus,
                       .match = step_.match,
                       .depth = static_cast<std::uint16_t>(step_.depth),
                       .pid = step_.stack->pid,
                       .start = record.time,
                       .end = record.time,
                       .duration = step_.duration,
                       .first = {.lane = record.lane},
                       .last = {record.payload(), record.time, step_.stack->pid, record.type, record.lane}};
        if (step_.entry != nullptr) {
            span.start = step_.entry->time;
            span.first.lane = step_.entry->lane;
            if (setup_.needs.payloads) span.first = extras.entries[step_.depth].event();
        } else if (lane.unit() == TimeUnit::Nanoseconds) {
            span.start -= std::min(record.time, step_.duration);
        }
        boot_ = lane.boot;
        deliver(span, name_of(step_.function, lane.boot));
        if (setup_.needs.causes) note_child(extras.children);
    }

    void see_loss(const Lane& /*lane*/) override { stacks_.see_loss(); }

    void finish(std::uint64_t end) override {
        stacks_.for_each_stack([&](Stack& stack) {
            for (; stack.depth != 0; --stack.depth) deliver_open(stack.open().back(), stack, end);
        });
    }

    void explain(Latencies::Case& worst) override {
        Latencies::CallContext& call = worst.call.emplace();
        for (const Frame& frame : step_.stack->open()) {
            if (frame.function != 0 || call.callers.empty() || call.callers.back() != "?")
                call.callers.emplace_back(name_of(frame.function, boot_));
        }
        if (step_.entry == nullptr) return;
        call.self = step_.self();
        std::vector<Child>& children = extras_[step_.stack->index].children;
        sum_up(children, step_.entry->mark);
        for (const Child& child : std::span{children}.subspan(step_.entry->mark))
            call.children.push_back({std::string{name_of(child.function, boot_)}, child.calls, child.total});
        std::ranges::sort(call.children, [](const auto& a, const auto& b) {
            return std::tie(b.total, a.name) < std::tie(a.total, b.name);
        });
    }

private:
    using Frame = CallStacks::Frame;
    using Stack = CallStacks::Stack;

    struct Child {
        std::uint64_t function = 0;
        std::uint64_t calls = 0;
        std::uint64_t total = 0;
    };
    /// What it keeps for each stack.
    struct Extras {
        /// By depth.
        std::vector<KeptEvent> entries;
        /// The calls that the open ones have made. A frame's mark is where its own start.
        std::vector<Child> children;
    };

    std::string_view name_of(std::uint64_t function, std::uint32_t boot) {
        return setup_.names->of(owners_[boot], function,
                                [&] { return function_name(function, setup_.environments->of(boot)); });
    }

    void see_entry(Extras& extras, const Record& record, const Lane& lane) {
        const std::span<Frame> open = step_.stack->open();
        // A loss leaves children behind that no open call has.
        const auto is_known = [](const Frame& frame) { return frame.function != 0; };
        if (std::ranges::none_of(open.first(step_.depth), is_known)) extras.children.clear();
        open.back().mark = static_cast<std::uint32_t>(extras.children.size());
        if (!setup_.needs.payloads) return;
        if (extras.entries.size() < open.size()) extras.entries.resize(open.size());
        keep(extras.entries[step_.depth], record, lane);
    }

    /// The call that has just ended takes the place of its own children.
    void note_child(std::vector<Child>& children) const {
        constexpr std::size_t kBetweenSums = 1024;
        if (step_.entry != nullptr) children.resize(step_.entry->mark);
        if (step_.depth == 0 || step_.stack->open().back().function == 0) return;
        children.push_back({step_.function, 1, step_.duration});
        const std::size_t first = step_.stack->open().back().mark;
        if ((children.size() - first) % kBetweenSums == 0) sum_up(children, first);
    }

    /// Leaves one for each function, from `first` on.
    static void sum_up(std::vector<Child>& children, std::size_t first) {
        const std::span<Child> own = std::span{children}.subspan(first);
        std::ranges::sort(own, {}, &Child::function);
        std::size_t kept = 0;
        for (const Child child : own) {
            if (kept == 0 || own[kept - 1].function != child.function) own[kept++] = {child.function};
            own[kept - 1].calls += child.calls;
            own[kept - 1].total += child.total;
        }
        children.resize(first + kept);
    }

    /// For the stack's innermost frame.
    void deliver_open(const Frame& frame, const Stack& stack, std::optional<std::uint64_t> end) {
        if (frame.function == 0) return;
        std::vector<Child>& children = extras_[stack.index].children;
        children.resize(std::min<std::size_t>(children.size(), frame.mark));
        FoundSpan span{.kind = SpanKind::Function,
                       .outcome = end ? FoundSpan::Outcome::Unfinished : FoundSpan::Outcome::Unpaired,
                       .reach = FoundSpan::Reach::OwnCpus,
                       .match = frame.match,
                       .depth = static_cast<std::uint16_t>(stack.depth - 1),
                       .pid = stack.pid,
                       .first = {.lane = frame.lane},
                       .last = {.lane = frame.lane}};
        span.set_times(frame.time, end.value_or(frame.time));
        deliver(span, name_of(frame.function, setup_.plan->lanes[frame.lane].boot));
    }

    CallStacks stacks_;
    CallStacks::Step step_;
    std::uint32_t boot_ = 0;
    std::vector<Extras> extras_;
    /// Of names, by boot.
    std::vector<std::uint32_t> owners_;
};

}  // namespace

std::unique_ptr<SpanFinder> make_call_finder(const FinderSetup& setup) {
    return std::make_unique<CallFinder>(setup);
}

}  // namespace traceevt
