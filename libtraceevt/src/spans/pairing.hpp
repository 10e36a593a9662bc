// Spans between any two events that have a key in common.
#pragma once

#include <unordered_map>

#include "spans/cpu_history.hpp"
#include "spans/event_sources.hpp"
#include "spans/span_picker.hpp"

namespace traceevt {

/// One end of a pair.
class PairEnd {
public:
    /// `text` is an event, with or without a condition. A key is a field's name, or `CPU`. Throws Error.
    PairEnd(const Plan& selection, const std::string& text, const std::vector<std::string>& keys);

    [[nodiscard]] const EventType& type() const { return *type_; }
    /// Nothing if the record fails the condition, or is too short to have a key.
    std::optional<std::uint64_t> key_of(const Record& record, const Lane& lane);

    /// Whether that part of the key is a pid.
    [[nodiscard]] bool names_task(std::size_t part) const;
    /// The pid in that part, and its name if the record holds one.
    [[nodiscard]] std::pair<std::int32_t, Comm> task_in(std::size_t part, const Record& record, const Lane& lane) const;

private:
    struct KeyPart {
        /// Null stands for the CPU.
        const Field* field = nullptr;
        const Field* task_name = nullptr;
        bool is_running_task = false;
    };

    const EventType* type_;
    std::unique_ptr<Plan> condition_;
    std::optional<Selector> selector_;
    std::vector<KeyPart> parts_;
};

struct Pair {
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    /// The task that the key is about or, if it is about none, the one that ran at the start.
    std::int32_t pid = 0;
    /// Empty unless one of the two events holds it.
    Comm name;
    std::optional<std::uint32_t> cpu;
    FilterMatch match;
    std::uint16_t start_lane = 0;
};

class Pairing {
public:
    /// Each of `keys` is a list of `FIELD` or `FIELD=FIELD`; none means the running task. Throws Error, with what to
    /// record, if the trace has no such events.
    Pairing(const Plan& selection, const std::string& start, const std::string& end,
            const std::vector<std::string>& keys);

    [[nodiscard]] const EventType& start_type() const { return start_.type(); }
    [[nodiscard]] const EventType& end_type() const { return end_.type(); }
    /// Those whose records count.
    [[nodiscard]] const std::set<const Instance*>& instances() const { return instances_; }

    /// The pair that this record ends, if any. It is to be given all records of both types.
    std::optional<Pair> see(const Record& record, const Plan& plan);
    [[nodiscard]] bool is_picked(const Pair& pair, std::string_view name) const {
        return picker_.picks(pair.match, pair.pid, name, pair.cpu);
    }
    /// The picked starts that were replaced, or that still wait.
    [[nodiscard]] std::uint64_t count_unpaired() const;

private:
    void open(std::uint64_t key, const Record& record, const Lane& lane);
    std::optional<Pair> close(std::uint64_t key, const Record& record, const Plan& plan);
    [[nodiscard]] std::uint64_t with_cpu_for_idle(std::uint64_t key, const PairEnd& side, const Record& record,
                                                  const Lane& lane) const;

    PairEnd start_;
    PairEnd end_;
    SpanPicker picker_;
    /// The part of the key that is a pid.
    std::optional<std::size_t> task_part_;
    /// Null where any instance will do.
    const Instance* start_source_ = nullptr;
    const Instance* end_source_ = nullptr;
    std::set<const Instance*> instances_;
    /// A key's entry stays for a while when its starts are gone, because keys come back.
    std::unordered_map<std::uint64_t, std::vector<Pair>> starts_;
    std::uint64_t given_up_ = 0;
    std::size_t next_sweep_ = 1U << 14;
};

}  // namespace traceevt
