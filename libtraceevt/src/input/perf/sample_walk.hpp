#pragma once

#include "input/perf/deferred_chains.hpp"
#include "input/perf/ordered_records.hpp"
#include "input/perf/processes.hpp"
#include "input/pt/hardware_samples.hpp"

namespace traceevt::perf {

/// A sample with all that other records say about it, or a loss.
struct Item {
    /// Its `event` is null for a loss, whose `period` is the count if that is known.
    Fields fields;
    std::uint64_t offset = 0;
    TaskName task{};
    /// Those of `ip` and of `address`, as names/code_files.hpp has them.
    std::uint64_t ip_key = 0;
    std::uint64_t address_key = 0;
    /// Without perf's marks.
    std::vector<std::uint64_t> chain;
    std::vector<std::uint64_t> chain_keys;
};

/// All of a perf.data's samples and losses, in order of time.
class SampleWalk {
public:
    SampleWalk(const PerfFile& file, DamageHandler on_damage, unsigned threads);

    /// Null at the end. The item is valid until the next call.
    const Item* next();
    [[nodiscard]] std::uint64_t position() const { return records_.position(); }
    [[nodiscard]] const AddressSpace& kernel() const { return processes_.kernel(); }

private:
    /// These give false if there is no item to show for it.
    bool see(const RawRecord& record);
    bool see_sample(const RawRecord& record);
    bool see_loss(const RawRecord& record);
    bool next_member();

    void place_task(Mode mode);
    void add_frames(Bytes frames, Mode mode, bool may_defer);
    void make_loss(std::optional<std::uint32_t> cpu, std::optional<std::uint64_t> count);
    void take_hardware_sample();

    const PerfFile* file_;
    DamageHandler on_damage_;
    OrderedRecords records_;
    /// One that has been read, and waits for the hardware trace to catch up.
    const RawRecord* waiting_ = nullptr;
    bool has_ended_ = false;
    Processes processes_;
    DeferredChains deferred_;
    std::optional<pt::HardwareSamples> hardware_;
    Item item_;

    /// The counters that the present sample has read, and how many of them have been given.
    std::vector<Count> counts_;
    std::size_t counts_given_ = 0;
    const PerfEvent* sampled_ = nullptr;
    /// By a counter's id and, if each thread has its own copy, the thread.
    std::map<std::pair<std::uint64_t, std::int32_t>, std::uint64_t> last_counts_;

    std::uint64_t last_time_ = 0;
    std::uint64_t placed_losses_ = 0;
    std::uint64_t total_losses_ = 0;
};

}  // namespace traceevt::perf
