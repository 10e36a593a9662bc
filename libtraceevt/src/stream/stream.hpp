// The Plan's records in time order, in batches. Threads are all alike: each takes whichever step is ready.
#pragma once

#include "base/threads.hpp"

#include <any>
#include <condition_variable>
#include <deque>
#include <set>

#include "stream/feed.hpp"
#include "stream/merger.hpp"
#include "stream/task_naming.hpp"

namespace traceevt {

struct RecordBatch {
    std::uint64_t number = 0;
    /// How many records came before.
    std::uint64_t first = 0;
    std::span<Record> records;
    /// Each record's block, if `StreamOptions::with_origins` asks for it.
    std::vector<const LoadedBlock*> origins;
    /// What was found since the batch before.
    std::vector<Damage> damage;
    /// The bytes of input that were passed since then.
    std::uint64_t stored_size = 0;

    /// The consumer's output.
    TextBuffer text;
    /// What else the consumer hands from step to step, of one type throughout a pass. It stays when a batch is reused.
    template <class Own>
    Own& own() {
        Own* found = std::any_cast<Own>(&consumers_own);
        return found != nullptr ? *found : consumers_own.emplace<Own>();
    }
    std::any consumers_own;

    std::vector<Record> storage;
    /// Blocks whose last record is in this batch.
    std::vector<LoadedBlock*> finished;
};

struct StreamOptions {
    FeedOptions feed;
    unsigned threads = 1;
    bool with_origins = false;
    /// If it is set, it is kept up to date.
    TaskNaming* names = nullptr;
    /// The serial step: it sees each batch in order, before anything else does, and may look at what comes next.
    std::function<void(RecordBatch&, const Merger&)> annotate;
};

class Stream {
public:
    /// A thread's own state.
    struct Worker {
        Loader loader;
        /// Sees each block as soon as it is loaded, in any order.
        std::function<void(LoadedBlock&)> prepare;
    };

    Stream(const Plan& plan, StreamOptions options);

    /// Works until it has made the next batch. Null at the end. Batches must be released in order.
    RecordBatch* take(Worker& worker) { return work(worker, true); }
    /// Loads blocks ahead for another thread that takes, until the end.
    void help(Worker& worker) { work(worker, false); }
    void release(RecordBatch& batch);
    /// Makes all calls return soon.
    void cancel();

    /// How many threads are worth starting, of those that may be.
    [[nodiscard]] unsigned threads() const { return options_.threads; }

private:
    using Lock = std::unique_lock<std::mutex>;

    struct Slot {
        /// Null if it had nothing to deliver.
        LoadedBlock* load = nullptr;
        bool ready = false;
        BlockEdges edges;
        std::uint32_t stored_size = 0;
    };

    struct Run {
        std::unique_ptr<Feed> feed;
        std::deque<Slot> slots;
        LoadedBlock* current = nullptr;
        bool claiming = false;
        bool exhausted = false;
        BlockSequence sequence;
        /// When the merge will need its next block: the last time loaded, and a forecast for what is being loaded.
        std::uint64_t horizon = 0;
        std::uint64_t block_span = 0;
        std::uint64_t loading = 0;
        std::uint64_t rank = 0;
    };

    RecordBatch* work(Worker& worker, bool merges);
    [[nodiscard]] bool can_merge() const;
    [[nodiscard]] std::optional<std::size_t> run_to_load() const;
    void rank(std::size_t index);
    void load(Lock& lock, std::size_t index, Worker& worker);
    RecordBatch* merge(Lock& lock);
    bool supply(RecordBatch& batch, std::size_t index);
    void stop_reading(std::size_t index);
    void take_records(RecordBatch& batch);
    LoadedBlock* new_load();
    void wake();

    StreamOptions options_;
    bool live_;
    std::vector<Run> runs_;
    Merger merger_;

    std::mutex mutex_;
    std::condition_variable changed_;
    unsigned sleepers_ = 0;
    std::set<std::pair<std::uint64_t, std::size_t>> ranking_;
    std::deque<LoadedBlock> loads_;
    std::vector<LoadedBlock*> free_loads_;
    std::deque<RecordBatch> batches_;
    std::vector<RecordBatch*> free_batches_;
    RecordBatch* open_ = nullptr;
    std::size_t bytes_ahead_ = 0;
    std::size_t bytes_finished_ = 0;
    std::uint64_t batch_count_ = 0;
    std::uint64_t record_count_ = 0;
    bool merging_ = false;
    bool over_ = false;
};

}  // namespace traceevt
