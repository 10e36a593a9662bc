// What all threads of one export share, and the part of a Renderer that is the same for every format.
#pragma once

#include "export/export.hpp"
#include "stream/environments.hpp"
#include "stream/task_naming.hpp"
#include "stream/task_texts.hpp"

namespace traceevt {

struct ExportJob {
    explicit ExportJob(const Plan& planned);

    /// The serial step: counts losses.
    void annotate(RecordBatch& batch);
    /// Each thread has a `Format`, made from this job and `arguments`.
    template <class Format, class... Arguments>
    void run(const std::function<void(RecordBatch&)>& write, const RunOptions& options, const Arguments&... arguments) {
        Consumer consumer;
        consumer.make_renderer = [&] { return std::make_unique<Format>(*this, arguments...); };
        consumer.annotate = [this](RecordBatch& batch, const Merger& /*merger*/) { annotate(batch); };
        consumer.names = &names;
        consumer.write = write;
        run_pipeline(plan, consumer, options);
    }

    Plan plan;
    const Capture* capture;
    TaskNaming names;
    const TaskBook& tasks;
    EventCounts losses;
    /// A format's own part of the serial step.
    std::function<void(RecordBatch&)> also_annotate;
};

/// `Format` derives from this, and has `write(batch, record, number)`, where `number` is the place in the stream.
template <class Format>
class ExportRenderer : public Renderer {
public:
    explicit ExportRenderer(const ExportJob& job) : job_(&job) {}

    void render(RecordBatch& batch, const std::function<void()>& flush) override {
        constexpr std::size_t kAhead = 8;
        const std::span<const Record> records = batch.records;
        for (std::size_t i = 0; i < records.size(); ++i) {
            if (i + kAhead < records.size()) __builtin_prefetch(records[i + kAhead].data);
            if (records[i].has(Record::Hidden)) continue;
            static_cast<Format*>(this)->write(batch, records[i], batch.first + i);
            if (batch.text.size() > kMostText) flush();
        }
    }

protected:
    [[nodiscard]] const ExportJob& job() const { return *job_; }
    [[nodiscard]] const Lane& lane_of(const Record& record) const { return job_->plan.lanes[record.lane]; }

private:
    const ExportJob* job_;
};

}  // namespace traceevt
