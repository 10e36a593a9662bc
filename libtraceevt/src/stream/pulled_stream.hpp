#pragma once

#include <thread>

#include "stream/job.hpp"

namespace traceevt {

/// A Stream that the caller pulls, with other threads loading ahead. Its serial step runs in the caller's thread.
class PulledStream {
public:
    /// Both must outlive it.
    PulledStream(const Job& job, const Plan& plan, StreamOptions options);
    PulledStream(const PulledStream&) = delete;
    PulledStream& operator=(const PulledStream&) = delete;
    ~PulledStream() { stream_.cancel(); }

    /// Lets go of the batch before, and tells the job of the next one's damage and progress. Null at the end.
    RecordBatch* next();
    /// True also after an exception, since the stream is then of no more use.
    [[nodiscard]] bool has_ended() const { return has_ended_; }

    /// The first 1,000 damaged parts.
    std::vector<Damage> damage;

private:
    void help();

    const Job* job_;
    const Plan* plan_;
    Stream::Worker worker_;
    Stream stream_;
    RecordBatch* batch_ = nullptr;
    bool has_ended_ = false;
    std::mutex failure_mutex_;
    std::exception_ptr failure_;
    std::vector<std::jthread> helpers_;
};

}  // namespace traceevt
