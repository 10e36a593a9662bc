#include "stream/pipeline.hpp"

#include <atomic>
#include <map>
#include <thread>

namespace traceevt {
namespace {

struct Stopped : std::exception {};

/// A batch that is ready early is parked, and whoever finishes the one before it writes both. So no thread waits.
class OrderedWriter {
public:
    OrderedWriter(Stream& stream, const Consumer& consumer, const RunOptions& options)
        : stream_(&stream), consumer_(&consumer), options_(&options) {}

    void finish(RecordBatch& batch) {
        std::unique_lock lock{mutex_};
        parked_.emplace(batch.number, &batch);
        while (!stopped_) {
            const auto ready = parked_.extract(next_);
            if (!ready) return;
            lock.unlock();
            write(*ready.mapped());
            options_->on_progress(ready.mapped()->stored_size);
            stream_->release(*ready.mapped());
            lock.lock();
            ++next_;
            turn_.notify_all();
        }
    }

    /// Writes what a batch has so far, once it is its turn.
    void flush(RecordBatch& batch) {
        std::unique_lock lock{mutex_};
        turn_.wait(lock, [&] { return stopped_ || next_ == batch.number; });
        if (stopped_) throw Stopped{};
        lock.unlock();
        write(batch);
    }

    void stop() {
        const std::scoped_lock lock{mutex_};
        stopped_ = true;
        turn_.notify_all();
    }

private:
    void write(RecordBatch& batch) {
        consumer_->write(batch);
        batch.text.clear();
        for (const Damage& damage : std::exchange(batch.damage, {})) options_->on_damage(damage);
    }

    Stream* stream_;
    const Consumer* consumer_;
    const RunOptions* options_;
    std::mutex mutex_;
    std::condition_variable turn_;
    std::map<std::uint64_t, RecordBatch*> parked_;
    std::uint64_t next_ = 0;
    bool stopped_ = false;
};

}  // namespace

void run_pipeline(const Plan& plan, const Consumer& consumer, const RunOptions& options) {
    Stream stream{plan, {consumer.feed, options.threads, consumer.with_origins, consumer.names, consumer.annotate}};
    OrderedWriter writer{stream, consumer, options};
    std::atomic<unsigned> started = 0;
    const auto work = [&] {
        const std::unique_ptr<Renderer> renderer =
            consumer.make_renderer ? consumer.make_renderer() : std::make_unique<Renderer>();
        Stream::Worker worker{Loader{plan}, [&](LoadedBlock& load) { renderer->prepare(load); }};
        if (!consumer.make_renderer && started++ != 0) return stream.help(worker);
        while (RecordBatch* batch = stream.take(worker)) {
            renderer->render(*batch, [&] { writer.flush(*batch); });
            writer.finish(*batch);
        }
    };
    run_on_threads(stream.threads(), work, [&] {
        stream.cancel();
        writer.stop();
    });
}

}  // namespace traceevt
