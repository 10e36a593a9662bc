#pragma once

#include "base/time_column.hpp"
#include "report/body_texts.hpp"
#include "report/line_notes.hpp"
#include "report/page_notes.hpp"
#include "report/task_column.hpp"

namespace traceevt {

/// One thread's part of a report.
class LineWriter : public Renderer {
public:
    LineWriter(const ReportSetup& setup, NameNumbers& names);

    void prepare(LoadedBlock& load) override;
    void render(RecordBatch& batch, const std::function<void()>& flush) override;

private:
    static constexpr std::size_t kHeadRoom = TaskColumn::kRoom + FlagColumns::kRoom + TimeColumn::kRoom + 3 * kCopyStep;

    /// What is the same in all lines of a lane.
    struct LaneText {
        const Lane* lane = nullptr;
        const ReportSetup::File* file = nullptr;
        EventTexts* events = nullptr;
        TaskTexts* tasks = nullptr;
        PaddedText prefix;
        PaddedText cpu;
        ByteOrder order = ByteOrder::Little;
        bool counts_ticks = false;
        bool is_kernel_graph = false;
        /// Whether a line can have more than its columns and text.
        bool has_extras = false;
        /// Whether its lines have just the usual columns, as nearly all have. They take a shorter way.
        bool is_plain = false;
    };

    /// One record, and where it is.
    struct Line {
        const Record& record;
        const LaneText& text;
        const BodyTexts::Body& body;
        const RecordBatch& batch;
        const std::vector<LineNotes>& all_notes;

        [[nodiscard]] std::size_t index() const { return static_cast<std::size_t>(&record - batch.records.data()); }
        [[nodiscard]] std::uint64_t number() const { return batch.first + index(); }
        [[nodiscard]] const LineNotes& notes() const { return all_notes[index()]; }
    };

    void add_lane(const Lane& lane);
    std::span<const BodyTexts::Body> write_bodies(std::span<const Record> run);

    // plain_lines.cpp
    /// Writes lines for as long as they need nothing new or unusual, and gives their number.
    std::size_t write_plain_lines(TextBuffer& out, std::span<const BodyTexts::Body> bodies);

    void write_event(TextBuffer& out, const Line& line, bool with_prefix);
    char* write_head(char* at, const Line& line);
    static char* write_task(char* at, const Line& line) {
        return line.text.tasks->of(line.record, *line.text.lane, line.number()).write(at);
    }
    void write_gaps(TextBuffer& out, const Line& line) const;
    void write_line(TextBuffer& out, const Line& line);
    void write_loss(TextBuffer& out, const Line& line) const;
    void write_extras(TextBuffer& out, const Line& line);

    // kernel_graph_lines.cpp
    void write_kernel_graph(TextBuffer& out, const Line& line);
    void write_graph_head(TextBuffer& out, const Line& line);
    void write_task_change(TextBuffer& out, const Line& line, std::int32_t previous_pid);
    bool enters_interrupt(const Line& line, const GraphFields::Kind& kind);

    const ReportSetup* setup_;
    const ReportOptions* options_;
    NameNumbers* names_;
    std::vector<LaneText> lanes_;
    /// By `ReportSetup::first_alike`.
    std::map<std::uint32_t, EventTexts> events_;
    std::map<std::pair<std::uint32_t, TaskColumn::Shape>, TaskTexts> tasks_;
    std::map<std::uint32_t, std::pair<std::uint64_t, std::uint64_t>> interrupt_code_;
    std::size_t longest_prefix_ = 0;
    BodyTexts bodies_;
    TimeColumn times_;
    PageNotes pages_;
};

}  // namespace traceevt
