#include "stream/survey.hpp"

#include <fmt/core.h>

#include "base/text_table.hpp"

namespace traceevt {

std::vector<std::optional<TimeSpan>> lane_spans(const Plan& plan, bool starts_only) {
    std::vector<std::optional<TimeSpan>> spans(plan.lanes.size());
    Loader loader{plan};
    const auto scan = [&](Feed& feed, bool to_end) {
        bool found = false;
        feed.for_each(loader, [&](const LoadedBlock& /*load*/, std::span<Record> records) {
            for (const Record& record : records) {
                if (record.has(Record::Loss | Record::Hidden)) continue;
                extend(spans[record.lane], record.time);
                found = true;
            }
            return to_end || !found;
        });
        return found;
    };
    const std::vector<std::unique_ptr<Feed>> starts = make_feeds(plan);
    const std::vector<std::unique_ptr<Feed>> ends = make_feeds(plan);
    for (std::size_t i = 0; i < starts.size(); ++i) {
        if (!starts_only &&
            starts[i]->find_ends([&](std::size_t lane, std::uint64_t time) { extend(spans[lane], time); }))
            continue;
        const bool needs_end =
            starts[i]->keep_only_ends() || (!starts_only && !(ends[i]->seek(plan.to, loader) && scan(*ends[i], true)));
        scan(*starts[i], needs_end);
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

TimeUnit unit_of(const std::vector<const Capture*>& captures, const std::optional<std::string>& instance) {
    return instance ? Plan{captures, {.instance = instance}}.unit() : captures[0]->unit();
}

std::uint64_t resolve_time(const std::vector<const Capture*>& captures, std::string_view text,
                           const std::optional<std::string>& instance) {
    const Plan chosen{captures, {.instance = instance}};
    const TimeUnit unit = unit_of(captures, instance);
    for (const Capture* capture : captures) capture->require_times("a window");
    const TypedTime time = parse_time(text, unit);
    if (time.origin == TypedTime::Origin::Zero) return time.amount;
    if (std::ranges::any_of(captures, &Capture::is_live))
        throw Error(fmt::format("'{}' counts from the start or the end, which live pages do not have yet", text));
    const bool after_start = time.origin == TypedTime::Origin::Start;
    // Another boot, or another clock, has a start and an end of its own.
    Plan whole{captures, {}};
    const Instance& own = *chosen.groups[0].instance;
    const auto is_apart = [&](const Lane& lane) {
        return lane.instance != &own && (lane.unit() != unit || lane.instance->boot || (instance && own.boot));
    };
    if (!std::ranges::all_of(whole.lanes, is_apart)) std::erase_if(whole.lanes, is_apart);
    const TimeSpan span = time_span(whole, after_start).value_or(TimeSpan{});
    return after_start ? span.first + std::min(time.amount, UINT64_MAX - span.first)
                       : span.last - std::min(time.amount, span.last);
}

namespace {

/// How far the corrections put the capture's first event below zero.
std::uint64_t shortfall_of(Capture& capture) {
    const Corrections corrections = std::exchange(capture.corrections, {});
    const Plan plan{capture};
    const std::vector<std::optional<TimeSpan>> spans = lane_spans(plan);
    capture.corrections = corrections;
    std::uint64_t most = 0;
    for (std::size_t i = 0; i < spans.size(); ++i) {
        if (spans[i]) most = std::max(most, corrections.shortfall(spans[i]->first, plan.lanes[i].cpu));
    }
    return most;
}

std::int64_t saturated(Int128 value) {
    return static_cast<std::int64_t>(std::clamp<Int128>(value, INT64_MIN, INT64_MAX));
}

}  // namespace

void keep_times_above_zero(Capture& capture) {
    Corrections& corrections = capture.corrections;
    if (capture.is_live() || (corrections.as_shift().least == 0 && corrections.guest_samples.empty())) return;
    const std::uint64_t shortfall = shortfall_of(capture);
    if (shortfall == 0) return;
    if (corrections.asked_offset < 0 && shortfall <= 0 - static_cast<std::uint64_t>(corrections.asked_offset)) {
        throw Error(capture.name, std::nullopt,
                    fmt::format("an offset of {} puts the first event below zero; the least that it can be is {}",
                                corrections.asked_offset, saturated(Int128{corrections.asked_offset} + shortfall)),
                    Error::Kind::Request);
    }
    corrections.offset = saturated(Int128{corrections.offset} + shortfall);
    capture.damage->add({.file = capture.name,
                         .cause = fmt::format("its corrections of time put the first event {} below zero, so all times "
                                              "are shown later by that much",
                                              duration_text(saturated(shortfall), capture.unit()))});
}

void align_times(const std::vector<Capture*>& captures) {
    const std::optional<TimeSpan> span = time_span({{captures.begin(), captures.end()}, {}});
    for (Capture* capture : captures) {
        Corrections& corrections = capture->corrections;
        if (span) corrections.asked_offset = saturated(Int128{corrections.asked_offset} - span->first);
    }
}

void for_each_block(const Plan& plan, const RunOptions& run,
                    const std::function<void(const LoadedBlock&, std::span<Record>)>& visit) {
    constexpr std::size_t kMostDamagePerLane = 1000;
    const std::vector<std::unique_ptr<Feed>> feeds = make_feeds(plan);
    std::vector<std::vector<Damage>> damage(feeds.size());
    std::atomic<std::size_t> next = 0;
    std::atomic<bool> stopped = false;
    std::mutex reporting;
    const auto work = [&] {
        Loader loader{plan};
        for (std::size_t index = next++; index < feeds.size(); index = next++) {
            feeds[index]->for_each(loader, [&](const LoadedBlock& load, std::span<Record> records) {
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
    std::vector<BlockSequence> sequences(feeds.size());
    LoadedBlock load;
    // The lanes take turns, since one of them may have nothing that is wanted.
    for (bool any = true; any;) {
        any = false;
        for (std::size_t i = 0; i < feeds.size() && types.size() < enough; ++i) {
            if (!feeds[i]) continue;
            if (sequences[i].has_left_window() || !feeds[i]->claim(load, loader)) {
                feeds[i].reset();
                continue;
            }
            any = true;
            feeds[i]->fill(load, loader);
            for (const Record& record : sequences[i].follow(load.edges, &load, load.damage)) {
                if (!record.has(Record::Loss | Record::Hidden)) types.insert(record.type);
            }
        }
    }
    return types;
}

bool has_records(const Plan& plan, std::vector<const EventType*> types) {
    std::erase(types, nullptr);
    if (types.empty()) return false;
    Plan whole = plan.only(types);
    whole.from = 0;
    whole.to = UINT64_MAX;
    return !types_present(whole, 1).empty();
}

std::string lost_text(const EventCounts& counts) {
    if (counts.uncounted_gaps == 0) return grouped(counts.lost);
    return counts.lost == 0 ? "?" : grouped(counts.lost) + "+?";
}

std::vector<EventCounts> count_by_lane(const Plan& plan, const RunOptions& run) {
    std::vector<EventCounts> totals(plan.lanes.size());
    for_each_block(plan, run, [&](const LoadedBlock& load, std::span<Record> records) {
        const Lane& lane = plan.lanes[load.lane];
        if (!lane.has_subbuffers()) {
            for (const Record& record : records) add_to(totals[record.lane], record);
            return;
        }
        // Neighbours in the table belong to other threads.
        EventCounts own = totals[load.lane];
        for (const Record& record : records) add_to(own, record);
        own.subbuffers += round_up(load.bytes.size(), lane.instance->layout.size) / lane.instance->layout.size;
        totals[load.lane] = own;
    });
    return totals;
}

}  // namespace traceevt
