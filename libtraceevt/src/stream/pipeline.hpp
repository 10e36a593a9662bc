// Runs a consumer over a Stream: load and prepare in parallel, merge and annotate in order, render in parallel,
// write in order. Whatever depends on other records is settled in `annotate`, so output is the same for any threads.
#pragma once

#include <traceevt/output.hpp>

#include "stream/stream.hpp"

namespace traceevt {

/// How any long job is run.
struct RunOptions {
    unsigned threads = 1;
    /// Both are called by one thread at a time. `on_progress` gets the bytes of input done since its last call.
    DamageHandler on_damage = [](const Damage& /*damage*/) {};
    std::function<void(std::uint64_t)> on_progress = [](std::uint64_t /*bytes*/) {};
};

/// One thread's part of a consumer.
class Renderer {
public:
    /// When a batch's text has grown past this, `render` calls `flush`, which has it written.
    static constexpr std::size_t kMostText = 4U << 20;

    Renderer() = default;
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;
    virtual ~Renderer() = default;

    virtual void prepare(LoadedBlock& /*load*/) {}
    virtual void render(RecordBatch& /*batch*/, const std::function<void()>& /*flush*/) {}
};

struct Consumer {
    FeedOptions feed;
    bool with_origins = false;
    TaskNaming* names = nullptr;
    /// With none, one thread does the whole serial step, whose state then stays in one core's cache.
    std::function<std::unique_ptr<Renderer>()> make_renderer;
    std::function<void(RecordBatch&, const Merger&)> annotate;
    std::function<void(RecordBatch&)> write = [](RecordBatch& /*batch*/) {};
};

/// The first exception of any thread stops them all, and is thrown here.
void run_pipeline(const Plan& plan, const Consumer& consumer, const RunOptions& options);

}  // namespace traceevt
