#include <fmt/core.h>

#include <traceevt/report.hpp>

#include "base/escape.hpp"
#include "base/threads.hpp"
#include "base/time_column.hpp"
#include "base/turns.hpp"
#include "stream/subbuffer_walk.hpp"

namespace traceevt {
namespace {

class Dump {
public:
    Dump(const Lane& lane, bool as_json, TextBuffer& out)
        : lane_(&lane),
          as_json_(as_json),
          out_(&out),

          counts_ticks_(!counts_nanoseconds(lane.instance->clock) || lane.instance->clock == "tsc2nsec") {
        TextBuffer start;
        start.append(fmt::format("{{\"cpu\":{},", lane.cpu ? std::to_string(*lane.cpu) : "null"));
        if (!lane.instance->name.empty()) {
            start.append("\"instance\":");
            append_json_string(start, lane.instance->name);
            start.push(',');
        }
        start.append(R"("kind":")");
        json_start_ = PaddedText{start.view()};
    }

    void add_subbuffer(const Block& block, std::size_t offset, const kbuf::SubBuffer& page) {
        if (as_json_) return write_json_header(block, offset, page);
        write_header(block, offset, page);
    }

    void add_record(const kbuf::Record& record) {
        if (as_json_) return write_json(record);
        write_row(record);
    }

private:
    void write_header(const Block& block, std::size_t offset, const kbuf::SubBuffer& page) {
        const std::string& instance = lane_->instance->name;
        const std::string place = lane_->data->is_compressed()
                                      ? fmt::format("+{:#x} in the chunk at {:#x}", offset, block.address)
                                      : fmt::format("{:#x}", block.address + offset);
        const std::optional<std::uint64_t> lost = page.lost_count();
        out_->append(fmt::format(
            "{}CPU {}: sub-buffer at {}, base {}, {} bytes used{}\n"
            "    offset  kind         length                delta                  time  event\n",
            instance.empty() ? "" : instance + ": ", cpu_text(lane_->cpu), place,
            time_text(page.base_timestamp(), counts_ticks_ ? TimeUnit::Ticks : TimeUnit::Nanoseconds), page.used(),
            page.lost_events()
                ? ", " + (lost ? std::to_string(*lost) : "an unknown number of") + " events lost before it"
                : ""));
    }

    void write_json_header(const Block& block, std::size_t offset, const kbuf::SubBuffer& page) {
        const std::optional<std::uint64_t> lost = page.lost_count();
        out_->append(json_start_);
        out_->append(fmt::format(R"(subbuffer","ts":{},"file_offset":{}{},"used":{},"lost_events":{},"lost":{}}})"
                                 "\n",
                                 page.base_timestamp(), lane_->data->file_offset(block.address, offset),
                                 lane_->data->is_compressed() ? fmt::format(",\"offset_in_chunk\":{}", offset) : "",
                                 page.used(), page.lost_events(),
                                 lost                 ? std::to_string(*lost)
                                 : page.lost_events() ? "null"
                                                      : "0"));
    }

    /// What ends a record's line, which depends on its id alone.
    const PaddedText& ending(const kbuf::Record& record) {
        const std::size_t slot =
            record.payload().size() < 2 ? 0 : common::type(record.payload().data(), lane_->order()) + 1U;
        if (slot >= endings_.size()) endings_.resize(slot + 1);
        if (endings_[slot]) return *endings_[slot];
        const EventType* type = lane_->capture->catalog.type_of(record.payload());
        TextBuffer text;
        if (slot != 0) text.append(as_json_ ? fmt::format(R"(,"id":{},"event":)", slot - 1) : "  ");
        if (type != nullptr && as_json_) append_json_string(text, type->name());
        if (type != nullptr && !as_json_) text.append(type->name());
        if (type == nullptr && slot != 0) text.append(as_json_ ? "null" : fmt::format("?({})", slot - 1));
        text.append(as_json_ ? "}\n" : "\n");
        return *(endings_[slot] = std::make_unique<PaddedText>(text.view()));
    }

    void write_row(const kbuf::Record& record) {
        const PaddedText& end = ending(record);
        char* at = out_->room(8 * kCopyStep + end.size());
        // Each cell is written to the side first, because its length decides where it starts.
        char* cell = cell_.data();
        const auto right = [&](std::size_t width, const char* cell_end) {
            const auto size = static_cast<std::size_t>(cell_end - cell);
            at = write_padded(write_spaces(at, width - std::min(size, width - 1)), cell, size);
        };
        right(10, write_hex(write_text(cell, "0x"), record.offset(), 4));
        write_text(write_spaces(at, 13) - 11, name(record.kind()));
        at += 13;
        right(8, write_decimal(cell, record.length()));
        right(21, write_decimal(cell, record.delta()));
        right(22, counts_ticks_ ? write_decimal(cell, record.timestamp()) : times_.write(cell, record.timestamp()));
        out_->commit(end.write(at));
    }

    void write_json(const kbuf::Record& record) {
        const PaddedText& end = ending(record);
        char* at = write_text(json_start_.write(out_->room(8 * kCopyStep + json_start_.size() + end.size())),
                              name(record.kind()));
        at = write_decimal(write_text(at, R"(","ts":)"), record.timestamp());
        at = write_decimal(write_text(at, ",\"offset\":"), record.offset());
        at = write_decimal(write_text(at, ",\"length\":"), record.length());
        out_->commit(end.write(write_decimal(write_text(at, ",\"delta\":"), record.delta())));
    }

    const Lane* lane_;
    bool as_json_;
    TextBuffer* out_;

    bool counts_ticks_;
    TimeColumn times_{true};
    std::array<char, 3 * kCopyStep> cell_{};
    PaddedText json_start_;
    std::vector<std::unique_ptr<PaddedText>> endings_;
};

/// What a block's walk has selected, kept so that any thread can spell it.
struct Selected {
    struct Page {
        std::size_t offset;
        kbuf::SubBuffer page;
        std::size_t first_record;
    };

    void add_subbuffer(const Block& /*block*/, std::size_t offset, const kbuf::SubBuffer& page) {
        pages.push_back({offset, page, records.size()});
    }
    void add_record(const kbuf::Record& record) { records.push_back(record); }

    void spell(const Block& block, Dump& dump) {
        for (std::size_t i = 0; i < pages.size(); ++i) {
            dump.add_subbuffer(block, pages[i].offset, pages[i].page);
            const std::size_t end = i + 1 < pages.size() ? pages[i + 1].first_record : records.size();
            for (std::size_t at = pages[i].first_record; at < end; ++at) dump.add_record(records[at]);
        }
        pages.clear();
        records.clear();
    }

    std::vector<Page> pages;
    std::vector<kbuf::Record> records;
};

/// Each thread takes one block through all steps. Unpacking and spelling run at once; the rest goes by turns.
class ThreadedDump {
public:
    ThreadedDump(const Job& job, bool as_json, const Sink& sink)
        : job_(&job), as_json_(as_json), sink_(&sink), loader_(job.plan()) {}

    void work() {
        Block block;
        Unpacker unpacker;
        Selected selected;
        TextBuffer out;
        std::optional<Dump> dump;
        std::shared_ptr<LaneWalk> own;
        for (std::uint64_t turn = 0; const std::shared_ptr<LaneWalk> next = claim(block, turn);) {
            if (std::exchange(own, next) != next) dump.emplace(*own->lane, as_json_, out);
            own->walk.load(block, unpacker);
            bool is_wanted = false;
            visits_.take(turn, [&] {
                is_wanted = !own->walk.has_left_window();
                if (is_wanted) own->walk.visit(block, selected);
                own->has_ended = own->walk.has_left_window();
            });
            out.clear();
            selected.spell(block, *dump);
            writes_.take(turn, [&] {
                (*sink_)(out.view());
                if (is_wanted) own->walk.report(block);
            });
        }
    }

    void stop() {
        is_stopped_ = true;
        visits_.cancel();
        writes_.cancel();
    }

private:
    struct LaneWalk {
        LaneWalk(const Job& job, const Lane& its_lane, Loader& loader) : lane(&its_lane), walk(job, its_lane, loader) {}

        const Lane* lane;
        SubBufferWalk walk;
        std::atomic<bool> has_ended = false;
    };

    /// Null at the end.
    std::shared_ptr<LaneWalk> claim(Block& block, std::uint64_t& turn) {
        const std::scoped_lock lock{mutex_};
        while (!present_ || present_->has_ended || !present_->walk.claim(block)) {
            if (next_lane_ == job_->plan().lanes.size()) return present_ = nullptr;
            present_ = std::make_shared<LaneWalk>(*job_, job_->plan().lanes[next_lane_++], loader_);
        }
        turn = turns_++;
        return is_stopped_ ? nullptr : present_;
    }

    const Job* job_;
    bool as_json_;
    const Sink* sink_;
    std::mutex mutex_;
    /// Its selectors serve the visits, and its unpacker the claims.
    Loader loader_;
    std::size_t next_lane_ = 0;
    std::shared_ptr<LaneWalk> present_;
    std::uint64_t turns_ = 0;
    Turns visits_;
    Turns writes_;
    std::atomic<bool> is_stopped_ = false;
};

}  // namespace

void dump_subbuffers(const Trace& trace, const Selection& selection, DumpFormat format, const Sink& sink) {
    Job job{trace, selection, {.live_pages = true, .as_stored = true}};
    require_subbuffers(job.capture());
    ThreadedDump dump{job, format == DumpFormat::JsonLines, sink};
    const bool is_small = job.capture().is_live() || job.plan().stored_size() < BlockReader::kUsualBlockSize;
    run_on_threads(is_small ? 1 : job.run().threads, [&] { dump.work(); }, [&] { dump.stop(); });
    job.finish();
}

}  // namespace traceevt
