// Which events start and end a pair, and what they must have in common.
#pragma once

#include <unordered_map>

#include "analysis/latency.hpp"

namespace traceevt {

/// One end of a pair.
class PairEnd {
public:
    /// A name is a field's, or `CPU`. Throws Error if the type has no such field.
    PairEnd(const EventType& type, const std::vector<std::string>& key_names);

    [[nodiscard]] const EventType& type() const { return *type_; }
    /// Nothing if the record is too short to have one.
    [[nodiscard]] std::optional<std::uint64_t> key_of(const Record& record, const Lane& lane) const;

private:
    const EventType* type_;
    /// Null stands for the CPU.
    std::vector<const Field*> fields_;
};

/// Throws Error, with what to record, if the trace has no such events.
std::pair<PairEnd, PairEnd> find_pair_ends(const Capture& capture, const Request& request,
                                           const LatencyOptions& options);

/// Starts that wait for their ends.
class OpenPairs {
public:
    struct Start {
        std::uint64_t time = 0;
        std::int32_t pid = 0;
        std::uint16_t lane = 0;
    };

    /// It takes the place of an earlier start with the same key and lane.
    void open(std::uint64_t key, const Start& start);
    /// One interrupt can run on several CPUs at once, so a start on the same lane comes first; then the latest.
    std::optional<Start> close(std::uint64_t key, std::uint16_t lane);
    /// Starts that were replaced, or that still wait.
    [[nodiscard]] std::uint64_t unpaired() const { return opened_ - closed_; }

private:
    /// A key's entry stays for a while when its starts are gone, because keys come back.
    std::unordered_map<std::uint64_t, std::vector<Start>> starts_;
    std::uint64_t opened_ = 0;
    std::uint64_t closed_ = 0;
    std::size_t next_sweep_ = 1U << 14;
};

}  // namespace traceevt
