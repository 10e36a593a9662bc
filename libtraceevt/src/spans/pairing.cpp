// Spans between any two events that have a key in common.
#include <fmt/core.h>

#include <unordered_map>

#include "base/limits.hpp"
#include "base/mixed_key.hpp"
#include "spans/finder.hpp"
#include "spans/pair_end.hpp"

namespace traceevt {
namespace {

class PairFinder final : public SpanFinder {
public:
    PairFinder(const FinderSetup& setup, const SpanQuery& query)
        : SpanFinder(setup),
          start_(recorded_end(*setup.selection, query.between, query.keys, 0)),
          end_(recorded_end(*setup.selection, query.between, query.keys, 1)) {
        starts = {&start_.type()};
        ends = {&end_.type()};
        for (std::size_t part = 0; !task_part_ && part < limits::kFields; ++part) {
            if (start_.names_task(part) || end_.names_task(part)) task_part_ = part;
        }
        // Any other event can be in two instances with different filters, and then both count.
        Types of_scheduler{ends[0], starts[0]};
        std::erase_if(of_scheduler, [](const EventType* type) { return type->system() != "sched"; });
        if (!of_scheduler.empty()) sources.emplace(*setup.selection, 0, of_scheduler);
    }

    void see(const Record& record, const Lane& lane) override {
        if (const std::optional<std::uint64_t> key = key_at(end_, record, lane)) close(*key, record, lane);
        if (const std::optional<std::uint64_t> key = key_at(start_, record, lane)) open(*key, record, lane);
    }

    void finish(std::uint64_t end) override {
        for (const auto& [key, waiting] : starts_) {
            for (const Start& start : waiting)
                deliver_pair(FoundSpan::from(SpanKind::Between, start.event, end), start);
        }
    }

private:
    struct Start {
        KeptEvent event;
        /// The task that the key is about or, if it is about none, the one that ran.
        std::int32_t pid = 0;
        Comm name;
    };

    std::optional<std::uint64_t> key_at(PairEnd& side, const Record& record, const Lane& lane) const {
        const std::optional<std::uint64_t> key =
            record.type == side.type().id() ? side.key_of(record, lane) : std::nullopt;
        // Each CPU has an idle task of its own, and all have pid 0.
        if (!key || !task_part_ || side.task_in(*task_part_, record, lane).first != 0) return key;
        return mixed_key(*key + 1, lane.cpu.value_or(0)) + (1ULL << 63);
    }

    [[nodiscard]] const Lane& lane_of(const Start& start) const { return setup_.plan->lanes[start.event.lane()]; }

    void deliver_pair(FoundSpan span, const Start& start) const {
        span.pid = start.pid;
        span.comm = start.name;
        deliver(span, "");
    }

    void sweep() {
        std::erase_if(starts_, [](const auto& entry) { return entry.second.empty(); });
        if (starts_.size() > limits::kDistinctKeys) {
            throw Error(fmt::format("more than the limit of {} starts wait for their ends; is the key the right one?",
                                    limits::kDistinctKeys));
        }
        next_sweep_ = std::max(next_sweep_, 2 * starts_.size());
    }

    void open(std::uint64_t key, const Record& record, const Lane& lane) {
        if (starts_.size() == next_sweep_) sweep();
        std::vector<Start>& waiting = starts_[key];
        // A task is in one place at a time, so its latest start is the one. An interrupt can be in several.
        const auto replaced = std::ranges::find_if(waiting, [&](const Start& other) {
            return task_part_ ? lane_of(other).group == lane.group : other.event.lane() == record.lane;
        });
        if (replaced != waiting.end()) {
            deliver_pair(FoundSpan::from(SpanKind::Between, replaced->event), *replaced);
            waiting.erase(replaced);
        }
        Start& start = waiting.emplace_back(std::move(spare_));
        keep(start.event, record, lane);
        std::tie(start.pid, start.name) =
            task_part_ ? start_.task_in(*task_part_, record, lane) : std::pair{start.event.pid(), start.event.comm};
    }

    void close(std::uint64_t key, const Record& record, const Lane& lane) {
        const auto found = starts_.find(key);
        if (found == starts_.end() || found->second.empty()) return;
        std::vector<Start>& waiting = found->second;
        // A start on the same CPU comes first, then one in the same instance, and then the latest.
        const auto start = std::ranges::max_element(waiting, {}, [&](const Start& one) {
            return std::tuple{one.event.lane() == record.lane, lane_of(one).group == lane.group, &one};
        });
        if (lane_of(*start).boot != lane.boot) {
            deliver_pair(FoundSpan::from(SpanKind::Between, start->event), *start);
        } else {
            const Comm name = task_part_ ? end_.task_in(*task_part_, record, lane).second : Comm{};
            if (!name.is_empty()) start->name = name;
            deliver_pair(span_to(SpanKind::Between, start->event, record, lane), *start);
        }
        spare_ = std::move(*start);
        waiting.erase(start);
    }

    PairEnd start_;
    PairEnd end_;
    /// The part of the key that is a pid.
    std::optional<std::size_t> task_part_;
    /// A key's entry stays for a while when its starts are gone, because keys come back.
    std::unordered_map<std::uint64_t, std::vector<Start>> starts_;
    /// Lends its memory to the next start.
    Start spare_;
    std::size_t next_sweep_ = 1U << 14;
};

}  // namespace

std::unique_ptr<SpanFinder> make_pair_finder(const FinderSetup& setup, const SpanQuery& query) {
    return std::make_unique<PairFinder>(setup, query);
}

}  // namespace traceevt
