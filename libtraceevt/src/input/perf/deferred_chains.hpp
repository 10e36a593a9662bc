#pragma once

#include "input/perf/fields.hpp"

namespace traceevt::perf {

/// The kernel may unwind a task's own stack only when the task leaves it, which can be any time after the sample. So
/// that samples need not wait, this reads ahead.
class DeferredChains {
public:
    explicit DeferredChains(const PerfFile& file);

    /// The frames, as they are stored. Empty if the recording ended first. Valid until `pass`.
    Bytes find(std::uint64_t cookie);
    /// For each record that brings a chain, in order of time. A sample may still hit the writing of that record, but
    /// the task's chain before it is no longer needed.
    void pass(const RawRecord& record);

private:
    const PerfFile* file_;
    RecordReader ahead_;
    bool has_ended_ = false;
    /// By cookie, which is one of a kind on the whole machine.
    std::unordered_map<std::uint64_t, std::string> chains_;
    std::unordered_map<std::int32_t, std::uint64_t> last_cookies_;
};

}  // namespace traceevt::perf
