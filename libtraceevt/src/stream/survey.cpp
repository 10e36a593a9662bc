#include "stream/survey.hpp"

#include "base/table.hpp"

namespace traceevt {

std::vector<std::optional<TimeSpan>> lane_spans(const Plan& plan, bool starts_only) {
    std::vector<std::optional<TimeSpan>> spans(plan.lanes.size());
    Loader loader{plan};
    const auto scan = [&](Feed& feed, bool to_end) {
        bool found = false;
        feed.for_each(loader, [&](const Load& load, std::span<Record> records) {
            for (const Record& record : records) {
                if (record.has(Record::Loss)) continue;
                extend(spans[record.lane], record.time);
                found = true;
            }
            return to_end || !found || (!starts_only && plan.lanes[load.lane].has_samples());
        });
        return found;
    };
    for (const auto& feed : make_feeds(plan)) scan(*feed, false);
    for (std::size_t lane = 0; !starts_only && lane < plan.lanes.size(); ++lane) {
        if (plan.lanes[lane].has_samples() || !spans[lane]) continue;
        const std::unique_ptr<Feed> end = make_page_feed(plan, lane);
        end->seek(plan.to, loader);
        if (!scan(*end, true)) scan(*make_page_feed(plan, lane), true);
    }
    return spans;
}

std::optional<TimeSpan> time_span(const Plan& plan, bool starts_only) {
    std::optional<TimeSpan> whole;
    for (const std::optional<TimeSpan>& span : lane_spans(plan, starts_only)) {
        if (!span) continue;
        extend(whole, span->first);
        extend(whole, span->last);
    }
    return whole;
}

std::uint64_t resolve_time(const std::vector<const Capture*>& captures, std::string_view text) {
    const TypedTime time = parse_time(text, captures[0]->unit());
    if (time.origin == TypedTime::Origin::Zero) return time.amount;
    const bool after_start = time.origin == TypedTime::Origin::Start;
    const TimeSpan span = time_span(Plan{captures, {}}, after_start).value_or(TimeSpan{});
    return after_start ? span.first + std::min(time.amount, UINT64_MAX - span.first)
                       : span.last - std::min(time.amount, span.last);
}

void for_each_block(const Plan& plan, const RunOptions& run,
                    const std::function<void(const Load&, std::span<Record>)>& visit) {
    constexpr std::size_t kMostDamagePerLane = 1000;
    const std::vector<std::unique_ptr<Feed>> feeds = make_feeds(plan);
    std::vector<std::vector<Damage>> damage(feeds.size());
    std::atomic<std::size_t> next = 0;
    std::atomic<bool> stopped = false;
    std::mutex reporting;
    const auto work = [&] {
        Loader loader{plan};
        for (std::size_t index = next++; index < feeds.size(); index = next++) {
            feeds[index]->for_each(loader, [&](const Load& load, std::span<Record> records) {
                visit(load, records);
                if (damage[index].size() < kMostDamagePerLane)
                    std::ranges::copy(load.damage, std::back_inserter(damage[index]));
                const std::scoped_lock lock{reporting};
                run.on_progress(load.stored_size);
                return !stopped;
            });
        }
    };
    run_on_threads(static_cast<unsigned>(std::min<std::size_t>(run.threads, feeds.size())), work,
                   [&] { stopped = true; });
    for (const std::vector<Damage>& found : damage) std::ranges::for_each(found, run.on_damage);
}

std::set<std::uint16_t> types_present(const Plan& plan, std::size_t enough) {
    std::set<std::uint16_t> types;
    Loader loader{plan};
    std::vector<std::unique_ptr<Feed>> feeds = make_feeds(plan);
    Load load;
    // The lanes take turns, since one of them may have nothing that is wanted.
    while (!feeds.empty() && types.size() < enough) {
        std::erase_if(feeds, [&](const std::unique_ptr<Feed>& feed) {
            if (types.size() >= enough || !feed->claim(load, loader)) return true;
            feed->fill(load, loader);
            for (const Record& record : load.records()) {
                if (!record.has(Record::Loss | Record::Tentative)) types.insert(record.type);
            }
            return load.past_window;
        });
    }
    return types;
}

std::string LaneTotals::lost_text() const {
    if (uncounted_gaps == 0) return grouped(lost);
    return lost == 0 ? "?" : grouped(lost) + "+?";
}

std::vector<LaneTotals> lane_totals(const Plan& plan, const RunOptions& run) {
    std::vector<LaneTotals> totals(plan.lanes.size());
    for_each_block(plan, run, [&](const Load& load, std::span<Record> records) {
        const Lane& lane = plan.lanes[load.lane];
        if (lane.has_samples()) {
            for (const Record& record : records) totals[record.lane].add(record);
            return;
        }
        // Neighbours in the table belong to other threads.
        LaneTotals own = totals[load.lane];
        for (const Record& record : records) own.add(record);
        own.pages += round_up(load.bytes.size(), lane.instance->layout.size) / lane.instance->layout.size;
        totals[load.lane] = own;
    });
    return totals;
}

}  // namespace traceevt
