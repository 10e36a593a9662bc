#include "output/page_jobs.hpp"

#include <condition_variable>

#include "base/limits.hpp"
#include "catalog/parts.hpp"
#include "output/page_packer.hpp"

namespace traceevt {
namespace {

/// As trace-cmd's own chunks.
constexpr std::size_t kPagesInChunk = 10;
/// Enough to make a turn at the locks and a write worth their cost.
constexpr std::size_t kPageJobSize = 512 * limits::kKiB;

class PageJobs {
public:
    PageJobs(const Plan& plan, std::size_t lane, const kbuf::Layout& layout, const RunOptions& run)
        : run_(&run),
          feed_(make_page_feed(plan, lane, {.raw_times = true})),
          loader_(plan),
          packer_(layout, *parts_of(plan.captures[0]->catalog).pads_records_to_8),
          chunk_size_(layout.size * std::min(kPagesInChunk, limits::kChunkSize / layout.size)),
          job_size_(static_cast<std::size_t>(round_up(kPageJobSize, chunk_size_))) {}

    void work(Compressor compressor, const ChunkSink& sink) {
        std::string stored;
        for (Job job = next(); !job.pages.empty(); job = next()) {
            stored.clear();
            std::size_t chunks = 0;
            for (; chunks * chunk_size_ < job.pages.size(); ++chunks) {
                compressor.append(stored, std::string_view{job.pages}.substr(chunks * chunk_size_, chunk_size_));
            }
            std::unique_lock lock{writing_};
            turn_.wait(lock, [&] { return written_ == job.number || stopped_; });
            if (stopped_) return;
            sink(stored, chunks);
            ++written_;
            turn_.notify_all();
        }
    }

    void stop() {
        const std::scoped_lock lock{writing_};
        stopped_ = true;
        turn_.notify_all();
    }

private:
    struct Job {
        std::size_t number = 0;
        /// Empty at the end.
        std::string pages;
    };

    Job next() {
        const std::scoped_lock lock{reading_};
        while (packer_.ready() < job_size_ && !ended_ && !stopped_) pack_block();
        return {taken_++, packer_.take(job_size_)};
    }

    void pack_block() {
        ended_ = !feed_->claim(load_, loader_);
        if (!ended_) {
            feed_->fill(load_, loader_);
            for (const Record& record : sequence_.follow(load_.edges, &load_, load_.damage)) packer_.add(record);
            for (const Damage& damage : load_.damage) run_->on_damage(damage);
            run_->on_progress(load_.stored_size);
            ended_ = sequence_.has_left_window();
        }
        if (ended_) packer_.close_page();
    }

    const RunOptions* run_;
    std::atomic<bool> stopped_ = false;

    std::mutex reading_;
    std::unique_ptr<Feed> feed_;
    Loader loader_;
    LoadedBlock load_;
    PagePacker packer_;
    std::size_t chunk_size_;
    std::size_t job_size_;
    std::size_t taken_ = 0;
    BlockSequence sequence_;
    bool ended_ = false;

    std::mutex writing_;
    std::condition_variable turn_;
    std::size_t written_ = 0;
};

}  // namespace

void repack_lane(const Plan& plan, std::size_t lane, const kbuf::Layout& layout, const Compressor& compressor,
                 const RunOptions& run, const ChunkSink& sink) {
    PageJobs jobs{plan, lane, layout, run};
    const std::uint64_t useful_threads = 1 + plan.lanes[lane].data->size / BlockReader::kUsualBlockSize;
    run_on_threads(
        static_cast<unsigned>(std::min<std::uint64_t>(run.threads, useful_threads)),
        [&] { jobs.work(compressor, sink); }, [&] { jobs.stop(); });
}

}  // namespace traceevt
