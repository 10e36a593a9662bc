// What all threads of one export share, and the part of a Renderer that is the same for every format.
#pragma once

#include "export/export.hpp"
#include "stream/environments.hpp"
#include "stream/task_naming.hpp"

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
    LaneTotals losses;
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

/// The pid and name of the running task as a format spells them, remembered for the tasks seen lately.
class TaskTexts {
public:
    using Spell = void (*)(TextBuffer&, std::int32_t, std::optional<std::string_view>);

    TaskTexts(const TaskBook& book, Spell spell) : book_(&book), spell_(spell) {}

    /// `number` must not fall from one call to the next.
    [[gnu::always_inline]] void write(TextBuffer& out, const Record& record, const Lane& lane, std::uint64_t number) {
        const std::int32_t pid = pid_of(record, lane);
        Slot& slot = slots_[static_cast<std::uint32_t>(pid) % slots_.size()];
        slot.pid == pid ? out.append(slot.text) : spell_anew(out, record, lane, number, slot);
    }

private:
    struct Slot {
        std::int64_t pid = INT64_MIN;
        PaddedText text;
    };

    void spell_anew(TextBuffer& out, const Record& record, const Lane& lane, std::uint64_t number, Slot& slot) const;

    const TaskBook* book_;
    Spell spell_;
    std::array<Slot, 512> slots_;
};

}  // namespace traceevt
