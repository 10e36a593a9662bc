#pragma once

#include <deque>

#include "input/perf/fields.hpp"

namespace traceevt::perf {

/// Sorted runs of records that wait in a temporary file, and their merge. A tie goes to the earlier run.
class SpilledRuns {
public:
    /// Adds to the run that is being written. Its records come in order of time.
    void add(const RawRecord& record, std::uint64_t time);
    void end_run();

    [[nodiscard]] bool empty() const { return heads_.empty(); }
    /// That of the earliest record.
    [[nodiscard]] std::uint64_t next_time() const { return heads_.begin()->first; }
    /// Takes the earliest record, which is valid until the next call.
    void take(RawRecord& record, std::uint64_t& time);

private:
    struct Header {
        std::uint64_t time;
        std::uint64_t offset;
        std::uint32_t size;
        std::uint32_t type;
        std::uint64_t misc;
    };
    struct Run {
        /// What is still in the file.
        std::uint64_t position = 0;
        std::uint64_t end = 0;
        std::string buffer;
        std::size_t used = 0;
        Header next{};
    };

    void flush();
    std::string_view read(Run& run, std::size_t size);
    void read_header(std::size_t index);

    std::optional<Descriptor> file_;
    std::uint64_t file_size_ = 0;
    std::string unwritten_;
    std::deque<Run> runs_;
    /// Each run's next time, and its index.
    std::set<std::pair<std::uint64_t, std::size_t>> heads_;
    std::string body_;
};

}  // namespace traceevt::perf
