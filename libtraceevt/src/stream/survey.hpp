// Work that needs no merge: each CPU's records on their own.
#pragma once

#include <traceevt/info.hpp>

#include "stream/pipeline.hpp"

namespace traceevt {

inline void extend(std::optional<TimeSpan>& span, std::uint64_t time) {
    span = span ? TimeSpan{std::min(span->first, time), std::max(span->last, time)} : TimeSpan{time, time};
}

/// For each lane, the times of its first and last event. It reads only the ends, and with `starts_only` only one.
std::vector<std::optional<TimeSpan>> lane_spans(const Plan& plan, bool starts_only = false);
/// The same over all lanes.
std::optional<TimeSpan> time_span(const Plan& plan, bool starts_only = false);

/// That of an instance, or of the first capture's top one.
TimeUnit unit_of(const std::vector<const Capture*>& captures, const std::optional<std::string>& instance);
/// A time as it is typed, which may be relative to the first or the last event of all the captures. Throws Error.
/// It is in the unit of `instance`, if that is given.
std::uint64_t resolve_time(const std::vector<const Capture*>& captures, std::string_view text,
                           const std::optional<std::string>& instance = std::nullopt);

/// Times have no sign. If the file's own corrections put events below zero, this raises them all and logs that as
/// damage. If `OpenOptions::time_offset` does, it throws Error.
void keep_times_above_zero(Capture& capture);
/// Makes the time of the captures' first event zero.
void align_times(const std::vector<Capture*>& captures);

/// Calls `visit` for every block, each lane's in order, but several lanes at once. Damage is reported at the end, in
/// the order of the lanes.
void for_each_block(const Plan& plan, const RunOptions& run,
                    const std::function<void(const LoadedBlock&, std::span<Record>)>& visit);

/// The ids of the Plan's records. It stops reading once it has seen `enough` of them.
std::set<std::uint16_t> types_present(const Plan& plan, std::size_t enough);

/// Whether the plan's instances have records of any of these types, at any time. A file also has formats that it does
/// not use. Null types are passed over.
bool has_records(const Plan& plan, std::vector<const EventType*> types);
inline bool has_records(const Plan& plan, const EventType* type) {
    return has_records(plan, std::vector{type});
}

inline void add_to(EventCounts& counts, const Record& record) {
    if (record.has(Record::Loss)) [[unlikely]] {
        ++counts.gaps;
        counts.uncounted_gaps += record.lost_count() ? 0U : 1U;
        counts.lost += record.lost_count().value_or(0);
        return;
    }
    ++counts.events;
    extend(counts.span, record.time);
}

/// `0`, `17`, `17+?` or `?`.
std::string lost_text(const EventCounts& counts);

std::vector<EventCounts> count_by_lane(const Plan& plan, const RunOptions& run);

}  // namespace traceevt
