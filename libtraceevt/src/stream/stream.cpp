#include "stream/stream.hpp"

#include "base/limits.hpp"

namespace traceevt {
namespace {

/// A batch and its text should stay in a core's own cache.
constexpr std::size_t kBatchRecords = 1024;
/// With a filter that keeps little, few records can hold on to many blocks.
constexpr std::size_t kBatchBytes = 512 * limits::kKiB;
constexpr std::size_t kAheadPerThread = 256 * limits::kKiB;
/// Less input than this is done before another thread has warmed up.
constexpr std::size_t kInputPerThread = 128 * limits::kKiB;

}  // namespace

Stream::Stream(const Plan& plan, StreamOptions options)
    : options_(std::move(options)), live_(std::ranges::any_of(plan.captures, &Capture::is_live)), merger_(0) {
    const std::uint64_t worth = live_ ? 1 : std::min(plan.stored_size() / kInputPerThread + 2, affordable_threads());
    options_.threads = static_cast<unsigned>(std::clamp<std::uint64_t>(options_.threads, 1, worth));
    options_.feed.splits_chunks = !options_.with_origins;
    std::vector<std::unique_ptr<Feed>> feeds = make_feeds(plan, options_.feed);
    runs_ = std::vector<Run>(feeds.size());
    for (std::size_t i = 0; i < feeds.size(); ++i) {
        runs_[i].feed = std::move(feeds[i]);
        runs_[i].sequence = BlockSequence{live_};
        rank(i);
    }
    merger_ = Merger{runs_.size()};
}

void Stream::wake() {
    if (sleepers_ != 0) changed_.notify_all();
}

void Stream::cancel() {
    const Lock lock{mutex_};
    over_ = true;
    wake();
}

void Stream::release(RecordBatch& batch) {
    const Lock lock{mutex_};
    free_loads_.insert(free_loads_.end(), batch.finished.begin(), batch.finished.end());
    batch.finished.clear();
    free_batches_.push_back(&batch);
    wake();
}

RecordBatch* Stream::work(Worker& worker, bool merges) {
    Lock lock{mutex_};
    while (!over_) {
        if (merges && can_merge()) {
            if (RecordBatch* batch = merge(lock)) return batch;
        } else if (const std::optional<std::size_t> index = run_to_load()) {
            load(lock, *index, worker);
        } else {
            ++sleepers_;
            changed_.wait(lock);
            --sleepers_;
        }
    }
    return nullptr;
}

bool Stream::can_merge() const {
    if (merging_ || (open_ == nullptr && batches_.size() - free_batches_.size() > 2 * options_.threads)) return false;
    const std::optional<std::size_t> waiting = merger_.waiting();
    if (!waiting) return true;
    const Run& run = runs_[*waiting];
    if (run.sequence.has_left_window()) return true;
    return run.slots.empty() ? run.exhausted && !run.claiming : run.slots.front().ready;
}

std::optional<std::size_t> Stream::run_to_load() const {
    if (const std::optional<std::size_t> waiting = merging_ ? std::nullopt : merger_.waiting()) {
        const Run& run = runs_[*waiting];
        if (run.slots.empty() && !run.claiming && !run.exhausted) return waiting;
    }
    if (ranking_.empty() || live_ || bytes_ahead_ >= kAheadPerThread * options_.threads) return std::nullopt;
    return ranking_.begin()->second;
}

void Stream::rank(std::size_t index) {
    Run& run = runs_[index];
    auto node = ranking_.extract({run.rank, index});
    if (run.claiming || run.exhausted) return;
    run.rank = run.horizon + run.loading * run.block_span;
    if (node) {
        node.value().first = run.rank;
        ranking_.insert(std::move(node));
    } else {
        ranking_.emplace(run.rank, index);
    }
}

LoadedBlock* Stream::new_load() {
    if (free_loads_.empty()) return &loads_.emplace_back();
    LoadedBlock* load = free_loads_.back();
    free_loads_.pop_back();
    return load;
}

void Stream::load(Lock& lock, std::size_t index, Worker& worker) {
    Run& run = runs_[index];
    LoadedBlock* load = new_load();
    run.claiming = true;
    rank(index);
    lock.unlock();
    const bool claimed = run.feed->claim(*load, worker.loader);
    lock.lock();
    run.claiming = false;
    run.exhausted = run.exhausted || !claimed;
    run.loading += claimed ? 1 : 0;
    rank(index);
    wake();
    if (!claimed) return free_loads_.push_back(load);

    Slot& slot = run.slots.emplace_back();
    bytes_ahead_ += load->size;
    lock.unlock();
    run.feed->fill(*load, worker.loader);
    if (options_.names != nullptr) options_.names->prepare(*load);
    if (worker.prepare) worker.prepare(*load);
    lock.lock();
    slot = {load, true, std::move(load->edges), load->stored_size};
    --run.loading;
    if (run.sequence.has_left_window()) {
        bytes_ahead_ -= load->size;
        wake();
        return;
    }
    if (const std::span<Record> records = load->records(); !records.empty()) {
        run.block_span = records.back().time - std::min(records.front().time, records.back().time);
        run.horizon = std::max(run.horizon, records.back().time);
    } else if (load->damage.empty() && slot.edges.late_pages == 0) {
        // One that lies after the window goes on counting, so that reading ahead stops soon after that.
        bytes_ahead_ -= load->size;
        free_loads_.push_back(std::exchange(slot.load, nullptr));
    }
    rank(index);
    wake();
}

/// What other threads have loaded after the window is never delivered, so output does not depend on them.
void Stream::stop_reading(std::size_t index) {
    Run& run = runs_[index];
    run.exhausted = true;
    rank(index);
    for (auto slot = run.slots.begin() + 1; slot != run.slots.end(); ++slot) {
        if (slot->ready && slot->load != nullptr) bytes_ahead_ -= slot->load->size;
    }
}

/// False if the run's next block is not there yet.
bool Stream::supply(RecordBatch& batch, std::size_t index) {
    Run& run = runs_[index];
    if (run.current != nullptr) {
        bytes_finished_ += run.current->size;
        batch.finished.push_back(std::exchange(run.current, nullptr));
    }
    for (; !run.sequence.has_left_window() && !run.slots.empty() && run.slots.front().ready; run.slots.pop_front()) {
        const Slot& slot = run.slots.front();
        batch.stored_size += slot.stored_size;
        const std::span<Record> records = run.sequence.follow(slot.edges, slot.load, batch.damage);
        if (run.sequence.has_left_window()) stop_reading(index);
        if (slot.load == nullptr) continue;
        bytes_ahead_ -= slot.load->size;
        std::ranges::move(slot.load->damage, std::back_inserter(batch.damage));
        if (records.empty()) {
            free_loads_.push_back(slot.load);
            continue;
        }
        run.current = slot.load;
        run.slots.pop_front();
        merger_.supply(records);
        return true;
    }
    if (!run.sequence.has_left_window() && (!run.slots.empty() || !run.exhausted || run.claiming)) return false;
    merger_.supply({});
    return true;
}

void Stream::take_records(RecordBatch& batch) {
    const std::size_t before = batch.records.size();
    if (before == 0) merger_.prefetch(kBatchRecords);
    std::array<std::uint16_t, kBatchRecords> runs;  // NOLINT(*-member-init): filled before it is read.
    const std::size_t count =
        merger_.take(std::span{batch.storage}.subspan(before), options_.with_origins ? runs.data() : nullptr);
    batch.records = {batch.storage.data(), before + count};
    if (!options_.with_origins) return;
    batch.origins.resize(before + count);
    for (std::size_t i = 0; i < count; ++i) batch.origins[before + i] = runs_[runs[i]].current;
}

RecordBatch* Stream::merge(Lock& lock) {
    if (open_ == nullptr) {
        if (free_batches_.empty()) free_batches_.push_back(&batches_.emplace_back());
        open_ = free_batches_.back();
        free_batches_.pop_back();
        open_->storage.resize(kBatchRecords);
        open_->records = {};
        open_->damage.clear();
        open_->text.clear();
        open_->stored_size = bytes_finished_ = 0;
    }
    RecordBatch& batch = *open_;
    merging_ = true;
    while (true) {
        if (const std::optional<std::size_t> waiting = merger_.waiting()) {
            if (supply(batch, *waiting)) continue;
            if (live_ && (!batch.records.empty() || !batch.damage.empty())) break;
            merging_ = false;
            wake();
            return nullptr;
        }
        if (merger_.is_done() || batch.records.size() == kBatchRecords || bytes_finished_ >= kBatchBytes) break;
        wake();
        lock.unlock();
        take_records(batch);
        lock.lock();
    }
    batch.number = batch_count_++;
    batch.first = std::exchange(record_count_, record_count_ + batch.records.size());
    lock.unlock();
    if (options_.names != nullptr) options_.names->learn(batch);
    if (options_.annotate) options_.annotate(batch, merger_);
    lock.lock();
    over_ = over_ || merger_.is_done();
    merging_ = false;
    wake();
    return std::exchange(open_, nullptr);
}

}  // namespace traceevt
