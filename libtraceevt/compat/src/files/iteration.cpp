// All CPUs' records in time order, through filters and followers.
#include <algorithm>

#include "input.hpp"

using namespace traceevt;
using namespace traceevt::compat;

namespace {

/// A stack goes with its event, unless a rule names stacks.
bool passes_filter(tracecmd_filter& filter, tep_record& record) {
    const auto cpu = static_cast<std::size_t>(record.cpu);
    filter.was_kept.resize(std::max(filter.was_kept.size(), cpu + 1));
    const tep_errno verdict = tep_filter_match(filter.kept.get(), &record);
    const bool is_dropped = tep_filter_match(filter.dropped.get(), &record) == TEP_ERRNO__FILTER_MATCH;
    const bool is_stack = filter.stack_event != nullptr && tep_record_is_event(&record, filter.stack_event);
    if (is_stack)
        return !is_dropped &&
               (verdict == TEP_ERRNO__FILTER_MATCH || (verdict != TEP_ERRNO__FILTER_MISS && filter.was_kept[cpu]));
    return filter.was_kept[cpu] =
               !is_dropped && (verdict == TEP_ERRNO__FILTER_MATCH || verdict == TEP_ERRNO__NO_FILTER);
}

/// Those of lost events, or those of the record's own event.
int tell_followers(tracecmd_input& handle, tep_record& record, int cpu, bool of_losses) {
    tep_event* event = tep_find_event_by_record(handle.tep(), &record);
    // A follower may add another.
    for (std::size_t i = 0; i < handle.followers.size(); ++i) {  // NOLINT(modernize-loop-convert)
        const Follower follower = handle.followers[i];
        if (of_losses ? follower.event != nullptr : follower.event != event || event == nullptr) continue;
        if (const int result = follower.callback(&handle, event, &record, cpu, follower.data)) return result;
    }
    return 0;
}

template <bool kBackwards>
class Iteration {
public:
    Iteration(tracecmd_record_func callback, void* data) : callback_(callback), data_(data) {}

    void add_cpus(tracecmd_input& handle, const cpu_set_t* cpus, int set_size) {
        for (std::size_t cpu = 0; cpu < handle.places.size(); ++cpu) {
            const Lane lane{&handle, cpu, cpus_so_far_++};
            // Programs give the set's size in bytes, or as its count of CPUs.
            if (cpus != nullptr &&
                !CPU_ISSET_S(cpu, std::max<std::size_t>(static_cast<std::size_t>(set_size), sizeof(long)), cpus))
                continue;
            if (const tracecmd_input::Record* record = next_of(lane))
                order_.push_back({key_of(lane, *record), lanes_.size()});
            lanes_.push_back(lane);
        }
    }

    int run() {
        std::ranges::sort(order_, &Turn::is_before);
        while (!order_.empty()) {
            Lane& lane = lanes_[order_[0].lane];
            const tracecmd_input::Record* record = next_of(lane);
            // A callback may have moved the place.
            if (record != nullptr && key_of(lane, *record) == order_[0].key) {
                if (const int result = deliver(lane)) return result;
                record = next_of(lane);
            }
            if (record == nullptr) {
                order_[0] = order_.back();
                order_.pop_back();
            } else {
                order_[0].key = key_of(lane, *record);
            }
            sink_first();
        }
        return std::ranges::any_of(lanes_, [](const Lane& lane) { return lane.handle->has_met_damage; }) ? -1 : 0;
    }

private:
    struct Lane {
        tracecmd_input* handle;
        std::size_t cpu;
        /// As callbacks are told it.
        int number;
        std::shared_ptr<const RecordBlock> held;
    };
    struct Turn {
        std::uint64_t key;
        std::size_t lane;

        /// With no branch, since which CPU is next cannot be foreseen.
        [[nodiscard]] bool is_before(const Turn& other) const {
            const bool wins_tie = kBackwards ? lane > other.lane : lane < other.lane;
            return (static_cast<unsigned>(key < other.key) |
                    (static_cast<unsigned>(key == other.key) & static_cast<unsigned>(wins_tie))) != 0;
        }
    };

    static const tracecmd_input::Record* next_of(const Lane& lane) {
        return kBackwards ? lane.handle->peek_back(lane.cpu) : lane.handle->peek(lane.cpu);
    }
    static std::uint64_t key_of(const Lane& lane, const tracecmd_input::Record& record) {
        const std::uint64_t time = record.timestamp + static_cast<std::uint64_t>(lane.handle->time_offset);
        return kBackwards ? ~time : time;
    }

    /// `order_` is a heap but for its first, which seldom has far to go.
    void sink_first() {
        for (std::size_t at = 0, child = 1; child < order_.size(); at = child, child = 2 * child + 1) {
            if (child + 1 < order_.size()) child += order_[child + 1].is_before(order_[child]) ? 1U : 0U;
            if (order_[at].is_before(order_[child])) return;
            std::swap(order_[at], order_[child]);
        }
    }

    int deliver(Lane& lane) {
        tracecmd_input& handle = *lane.handle;
        CpuPlace& place = handle.places[lane.cpu];
        tep_record record;
        if (kBackwards) --place.index;
        handle.describe(record, lane.cpu, place);
        if (!kBackwards) ++place.index;
        // A callback may read on, or free the record, and the payload must outlast both.
        if (lane.held != place.block) lane.held = place.block;
        record.ref_count = 2;
        const bool has_followers = !handle.followers.empty();
        if (has_followers && record.missed_events != 0) {
            if (const int result = tell_followers(handle, record, lane.number, true)) return result;
        }
        if (handle.filter && !passes_filter(*handle.filter, record)) return 0;
        if (const int result = has_followers ? tell_followers(handle, record, lane.number, false) : 0) return result;
        return callback_ == nullptr ? 0 : callback_(&handle, &record, lane.number, data_);
    }

    tracecmd_record_func callback_;
    void* data_;
    int cpus_so_far_ = 0;
    std::vector<Lane> lanes_;
    std::vector<Turn> order_;
};

int add_follower(tracecmd_input& handle, Follower follower) {
    if (follower.callback == nullptr) return -1;
    return or_else(-1, [&] {
        handle.followers.push_back(follower);
        return 0;
    });
}

}  // namespace

int tracecmd_iterate_events(tracecmd_input* handle, cpu_set_t* cpus, int cpu_size, tracecmd_record_func callback,
                            void* callback_data) {
    if (handle == nullptr || !handle->blocks) return -1;
    return or_else(-1, [&] {
        Iteration<false> iteration{callback, callback_data};
        iteration.add_cpus(*handle, cpus, cpu_size);
        return iteration.run();
    });
}

int tracecmd_iterate_events_multi(tracecmd_input** handles, int nr_handles, tracecmd_record_func callback,
                                  void* callback_data) {
    return or_else(-1, [&] {
        Iteration<false> iteration{callback, callback_data};
        for (int i = 0; i < nr_handles; ++i) {
            if (handles[i] == nullptr || !handles[i]->blocks) return -1;
            iteration.add_cpus(*handles[i], nullptr, 0);
        }
        return iteration.run();
    });
}

int tracecmd_iterate_events_reverse(tracecmd_input* handle, cpu_set_t* cpus, int cpu_size,
                                    tracecmd_record_func callback, void* callback_data, bool cont) {
    if (handle == nullptr || !handle->blocks) return -1;
    RecordBlocks& blocks = *handle->blocks;
    return or_else(-1, [&] {
        for (std::uint32_t cpu = 0; !cont && cpu < handle->places.size(); ++cpu) {
            const std::size_t count = blocks.block_count(cpu);
            if (const std::shared_ptr<const RecordBlock> last = count == 0 ? nullptr : blocks.block(cpu, count - 1))
                handle->places[cpu] = {last, count - 1, last->records.size()};
        }
        Iteration<true> iteration{callback, callback_data};
        iteration.add_cpus(*handle, cpus, cpu_size);
        return iteration.run();
    });
}

int tracecmd_iterate_reset(tracecmd_input* handle) {
    if (handle == nullptr) return -1;
    std::ranges::fill(handle->places, CpuPlace{});
    return 0;
}

int tracecmd_follow_event(tracecmd_input* handle, const char* system, const char* event_name,
                          tracecmd_event_func callback, void* callback_data) {
    tep_event* event = handle == nullptr ? nullptr : tep_find_event_by_name(handle->tep(), system, event_name);
    return event == nullptr ? -1 : add_follower(*handle, {event, callback, callback_data});
}

int tracecmd_follow_missed_events(tracecmd_input* handle, tracecmd_event_func callback, void* callback_data) {
    return handle == nullptr ? -1 : add_follower(*handle, {nullptr, callback, callback_data});
}

tracecmd_filter* tracecmd_filter_add(tracecmd_input* handle, const char* filter_str, bool neg) {
    tep_handle* tep = handle->tep();
    if (!handle->filter) {
        tracecmd_filter empty{{tep_filter_alloc(tep), tep_filter_free},
                              {tep_filter_alloc(tep), tep_filter_free},
                              tep_find_event_by_name(tep, "ftrace", "kernel_stack")};
        if (!empty.kept || !empty.dropped) return nullptr;
        handle->filter = std::move(empty);
    }
    tracecmd_filter& filter = *handle->filter;
    return tep_filter_add_filter_str(neg ? filter.dropped.get() : filter.kept.get(), filter_str) == TEP_ERRNO__SUCCESS
               ? &filter
               : nullptr;
}
