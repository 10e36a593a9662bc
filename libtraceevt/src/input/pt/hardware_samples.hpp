#pragma once

#include <future>

#include "input/pt/decoder.hpp"

namespace traceevt::pt {

struct Sample {
    /// Null for a loss.
    const PerfEvent* event = nullptr;
    std::uint64_t time = 0;
    std::optional<std::uint32_t> cpu;
    Task task;
    std::uint64_t ip = 0;
    std::uint64_t to = 0;
    std::uint64_t period = 1;
    /// That of its stretch in the file.
    std::uint64_t offset = 0;
};

/// The samples of all queues in order of time. Other threads decode the stretches that come next; what a sample weighs
/// depends on all before it, so that is settled here.
class HardwareSamples {
public:
    HardwareSamples(const HardwareTrace& trace, unsigned threads);

    /// Null at the end.
    const Sample* peek();
    Sample take();

private:
    struct Cursor {
        const Queue* queue = nullptr;
        std::size_t next_stretch = 0;
        std::vector<Step> steps;
        std::size_t step = 0;
        /// The instructions of that step that are counted already.
        std::uint16_t counted = 0;
        /// Since the last sample.
        std::uint64_t instructions = 0;
        std::uint64_t next_sample_time = 0;
        bool is_after_loss = false;
        /// Without `has_sample`, its time is that of the next stretch.
        Sample sample;
        bool has_sample = false;
    };

    std::vector<Step> decode(std::size_t stretch);
    void load(Cursor& cursor);
    bool sample_block(Cursor& cursor, const Step& step) const;
    bool find_sample(Cursor& cursor) const;
    /// Of the earliest cursor.
    void advance();

    const HardwareTrace* trace_;
    std::size_t most_ahead_;
    std::uint64_t period_;
    std::vector<Cursor> cursors_;
    /// Each cursor's time and index.
    std::set<std::pair<std::uint64_t, std::size_t>> order_;

    std::mutex mutex_;
    std::vector<std::unique_ptr<Decoder>> idle_;
    std::vector<std::vector<Step>> spare_steps_;
    std::size_t next_to_start_ = 0;
    /// They use the members above, and their destructors wait.
    std::map<std::size_t, std::future<std::vector<Step>>> ahead_;
};

}  // namespace traceevt::pt
