#include "columns/subbuffer_table.hpp"

#include "columns/event_dictionary.hpp"
#include "stream/subbuffer_walk.hpp"

namespace traceevt {
namespace {

class SubBufferPass final : public detail::TablePass {
public:
    SubBufferPass(const Trace& trace, std::optional<std::vector<std::string>> columns, Selection selection)
        : trace_(trace),
          selection_(std::move(selection)),
          capture_(captures_of(trace)[0]),
          table_(&tables.emplace_back(std::move(columns))),
          dictionary_({capture_}) {
        if (captures_of(trace).size() > 1) throw Error("the table of sub-buffers takes one file at a time");
        require_subbuffers(*capture_);
        trace.validate(selection_);
        ts_ = table_->offer("ts", kIntegerColumn<std::int64_t>);
        cpu_ = table_->offer("cpu", kIntegerColumn<std::uint32_t>);
        if (capture_->instances.size() > 1) instance_ = table_->offer("instance", kTextColumn);
        kind_ = table_->offer("kind", kTextColumn);
        file_offset_ = table_->offer("file_offset", kIntegerColumn<std::uint64_t>);
        offset_in_chunk_ = table_->offer("offset_in_chunk", kIntegerColumn<std::uint32_t>);
        used_ = table_->offer("used", kIntegerColumn<std::uint32_t>);
        lost_ = table_->offer("lost", kIntegerColumn<std::uint64_t>);
        offset_ = table_->offer("offset", kIntegerColumn<std::uint32_t>);
        length_ = table_->offer("length", kIntegerColumn<std::uint32_t>);
        delta_ = table_->offer("delta", kIntegerColumn<std::uint64_t>);
        id_ = table_->offer("id", kIntegerColumn<std::uint16_t>);
        event_ = table_->offer("event", kIntegerColumn<std::int32_t>);
        if (event_ != nullptr) event_->dictionary = dictionary_.words();
        table_->choose_columns();
    }

    void add_subbuffer(const Block& block, std::size_t offset, const kbuf::SubBuffer& page) {
        page_file_offset_ = lane_->data->file_offset(block.address, offset);
        page_offset_in_chunk_ = lane_->data->is_compressed() ? Number{offset} : std::nullopt;
        add_row({.kind = "subbuffer",
                 .time = page.base_timestamp(),
                 .used = page.used(),
                 .lost = page.lost_events() ? page.lost_count() : 0});
    }

    void add_record(const kbuf::Record& record) {
        const Bytes payload = record.payload();
        add_row({.kind = name(record.kind()),
                 .time = record.timestamp(),
                 .offset = record.offset(),
                 .length = record.length(),
                 .delta = record.delta(),
                 .id = payload.size() < 2 ? std::nullopt : Number{common::type(payload.data(), lane_->order())},
                 .type = capture_->catalog.type_of(payload)});
    }

    static void end_block() {}

private:
    using Number = std::optional<std::uint64_t>;

    struct Row {
        std::string_view kind;
        std::uint64_t time = 0;
        Number used, lost, offset, length, delta, id;
        const EventType* type = nullptr;
    };

    void add_row(const Row& row) {
        const auto add = [](ArrayBuilder* column, Number value) {
            if (column != nullptr) column->number_or_null(value);
        };
        add(ts_, row.time);
        add(cpu_, lane_->cpu);
        if (instance_ != nullptr) instance_->text(lane_->instance->name);
        if (kind_ != nullptr) kind_->text(row.kind);
        add(file_offset_, page_file_offset_);
        add(offset_in_chunk_, page_offset_in_chunk_);
        add(used_, row.used);
        add(lost_, row.lost);
        add(offset_, row.offset);
        add(length_, row.length);
        add(delta_, row.delta);
        add(id_, row.id);
        if (event_ != nullptr) dictionary_.add_row(*event_, row.type, 0);
        table_->end_rows(1);
    }

    bool fill() override {
        if (!job_) loader_.emplace(job_.emplace(trace_, selection_, Accepts{.live_pages = true}).plan());
        const std::vector<Lane>& lanes = job_->plan().lanes;
        while (table_->rows() < batch_size) {
            if (walk_ && walk_->visit_next_block(*this)) continue;
            if (next_lane_ == lanes.size()) {
                job_->finish();
                return false;
            }
            lane_ = &lanes[next_lane_++];
            walk_.emplace(*job_, *lane_, *loader_);
        }
        return true;
    }

    void close() override {
        walk_.reset();
        loader_.reset();
    }

    Trace trace_;
    Selection selection_;
    const Capture* capture_;
    TableBuilder* table_;
    EventDictionary dictionary_;
    std::optional<Job> job_;
    std::optional<Loader> loader_;
    std::optional<SubBufferWalk> walk_;
    std::size_t next_lane_ = 0;
    const Lane* lane_ = nullptr;
    /// Each record repeats the place of its sub-buffer, so that rows can be grouped by it.
    std::uint64_t page_file_offset_ = 0;
    Number page_offset_in_chunk_;

    // Null where one is not there, or not wanted.
    ArrayBuilder* ts_ = nullptr;
    ArrayBuilder* cpu_ = nullptr;
    ArrayBuilder* instance_ = nullptr;
    ArrayBuilder* kind_ = nullptr;
    ArrayBuilder* file_offset_ = nullptr;
    ArrayBuilder* offset_in_chunk_ = nullptr;
    ArrayBuilder* used_ = nullptr;
    ArrayBuilder* lost_ = nullptr;
    ArrayBuilder* offset_ = nullptr;
    ArrayBuilder* length_ = nullptr;
    ArrayBuilder* delta_ = nullptr;
    ArrayBuilder* id_ = nullptr;
    ArrayBuilder* event_ = nullptr;
};

}  // namespace

std::unique_ptr<detail::TablePass> make_subbuffer_pass(const Trace& trace,
                                                       std::optional<std::vector<std::string>> columns,
                                                       Selection selection) {
    return std::make_unique<SubBufferPass>(trace, std::move(columns), std::move(selection));
}

}  // namespace traceevt
