// From a Trace and a Selection to what the pipeline runs. Each public function that reads records starts here.
#pragma once

#include <atomic>
#include <traceevt/trace.hpp>

#include "stream/pipeline.hpp"

namespace traceevt {

/// What stands behind a Trace.
struct detail::OpenFiles {
    struct File {
        explicit File(Capture opened) : capture(std::move(opened)) {}

        Capture capture;
        /// Live pages can be read once.
        std::atomic<bool> has_been_read = false;
    };

    static const OpenFiles& of(const Trace& trace) { return *trace.files_; }
    static Trace make_trace(std::vector<std::shared_ptr<File>> files);

    std::vector<std::shared_ptr<File>> files;
    /// Theirs, in the same order.
    std::vector<const Capture*> captures;
    std::vector<const Capture*> as_stored;
};

inline const std::vector<const Capture*>& captures_of(const Trace& trace) {
    return detail::OpenFiles::of(trace).captures;
}

/// What a job can work on, beyond one file that can be read at will.
struct Accepts {
    bool several_files = false;
    /// It reads once, from the start.
    bool live_pages = false;
    /// It is about the file: of a trace.dat with a latency tracer's text, it wants that and not the text's events.
    bool as_stored = false;
};

/// The trace's captures, for reading their records. Throws Error for a trace that is not accepted, or is used up.
const std::vector<const Capture*>& start_reading(const Trace& trace, Accepts accepts);

/// One pass, with the caller's handlers of damage, progress and notices. It keeps the trace open.
class Job {
public:
    /// Throws Error if the selection names something that the trace does not have.
    Job(Trace trace, Selection selection, Accepts accepts = {});
    Job(const Job&) = delete;
    Job& operator=(const Job&) = delete;

    [[nodiscard]] const Plan& plan() const { return plan_; }
    [[nodiscard]] const Capture& capture() const { return *plan_.captures[0]; }
    [[nodiscard]] const RunOptions& run() const { return run_; }

    /// For a job that reads its input more than once, so that progress ends with the last time.
    void expect_passes(unsigned count) { total_ *= count; }
    void notice(const std::string& message) const;
    /// Once all is delivered. It reports the damage outside the records and, if nobody listens, throws the first.
    void finish();
    /// For a job that shows samples: says how to get those that were left out, and the names that were not found.
    void note_what_samples_lack() const;

private:
    void report(const Damage& damage);
    void note_unknown_tasks() const;

    Trace trace_;
    Selection selection_;
    Plan plan_;
    RunOptions run_;
    std::uint64_t done_ = 0;
    std::uint64_t total_;
    std::optional<Damage> first_damage_;
};

}  // namespace traceevt
