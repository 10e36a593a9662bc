#include <fmt/core.h>

#include <traceevt/report.hpp>

#include "stream/job.hpp"

#include "base/escape.hpp"
#include "report/time_column.hpp"

namespace traceevt {
namespace {

class Dump {
public:
    Dump(const Plan& plan, const Lane& lane, bool as_json, TextBuffer& out, Selector& selector)
        : plan_(&plan),
          lane_(&lane),
          as_json_(as_json),
          out_(&out),
          selector_(&selector),
          reader_(*lane.data, lane.instance->layout),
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

    void run(const Sink& sink, const RunOptions& options, Unpacker& unpacker) {
        const bool is_in_order = plan_->has_window() && seek_window(reader_, *lane_, plan_->from, unpacker);
        BlockSequence sequence{lane_->capture->is_live()};
        for (Block block; !sequence.has_left_window() && reader_.next(block, unpacker);) {
            BlockEdges edges;
            for_each_page(block, lane_->instance->layout, [&](std::size_t offset, const kbuf::SubBuffer& page) {
                check_page(reader_, block, offset, page, edges.zeroed);
                const std::uint64_t time = corrected(page.base_timestamp());
                if (page.used() != 0) edges.add_page(time, is_in_order && time > plan_->to);
                if (page.lost_events()) stack_owners_.see_loss();
                if (time <= plan_->to && reaches_window(page)) {
                    write_page(block, offset, page);
                } else {
                    // The event of a stack can be in the sub-buffer before it.
                    for (const kbuf::Record& record : page) is_selected(record.payload());
                }
            });
            sequence.follow(edges, nullptr, block.damage);
            sink(out_->view());
            out_->clear();
            std::ranges::for_each(block.damage, options.on_damage);
            options.on_progress(block.stored_size);
        }
    }

private:
    [[nodiscard]] std::uint64_t corrected(std::uint64_t time) const {
        return lane_->capture->corrections.apply(time, lane_->cpu);
    }

    [[nodiscard]] bool reaches_window(const kbuf::SubBuffer& page) const {
        if (corrected(page.base_timestamp()) >= plan_->from) return true;
        return std::ranges::any_of(
            page, [&](const kbuf::Record& record) { return corrected(record.timestamp()) >= plan_->from; });
    }

    bool is_selected(Bytes payload) {
        if (payload.size() < common::kSize) return true;
        const Selector::TypeRule& rule = selector_->rule_for(common::type(payload.data(), lane_->order()));
        const Candidate candidate{payload, lane_->cpu, common::pid(payload.data(), lane_->order())};
        const bool own = rule.is_uniform ? rule.rule.can_keep() : selector_->judge(rule, candidate) == Verdict::Kept;
        if (rule.is_stack)
            return settled_by_name(*selector_, rule, candidate, own).value_or(stack_owners_.keeps(payload, own));
        stack_owners_.see_event(payload, own);
        return own;
    }

    void write_page(Block& block, std::size_t offset, const kbuf::SubBuffer& page) {
        as_json_ ? write_json_header(block, offset, page) : write_header(block, offset, page);
        kbuf::Cursor cursor = page.cursor();
        while (cursor.next_raw()) {
            const kbuf::Record& record = cursor.record();
            if (!is_selected(record.payload())) continue;
            as_json_ ? write_json(record) : write_row(record);
        }
        if (cursor.fault() != kbuf::Fault::None) block.damage.push_back(page_damage(reader_, block, offset, cursor));
    }

    void write_header(const Block& block, std::size_t offset, const kbuf::SubBuffer& page) {
        const std::string& instance = lane_->instance->name;
        const std::string place = reader_.is_compressed()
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
                                 page.base_timestamp(), reader_.file_offset(block, offset),
                                 reader_.is_compressed() ? fmt::format(",\"offset_in_chunk\":{}", offset) : "",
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
        if (type != nullptr) as_json_ ? append_json_string(text, type->name()) : text.append(type->name());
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

    const Plan* plan_;
    const Lane* lane_;
    bool as_json_;
    TextBuffer* out_;
    Selector* selector_;
    BlockReader reader_;
    StackOwners stack_owners_;
    bool counts_ticks_;
    TimeColumn times_{true};
    std::array<char, 3 * kCopyStep> cell_{};
    PaddedText json_start_;
    std::vector<std::unique_ptr<PaddedText>> endings_;
};

}  // namespace

void dump_subbuffers(const Trace& trace, const Selection& selection, DumpFormat format, const Sink& sink) {
    Job job{trace, selection, {.live_pages = true}};
    const Capture& capture = job.capture();
    if (!capture.has_subbuffers())
        throw Error(capture.name, std::nullopt,
                    fmt::format("a {} file has no ring-buffer sub-buffers", capture.format_name()),
                    Error::Kind::Request);
    Loader loader{job.plan()};
    TextBuffer out;
    for (const Lane& lane : job.plan().lanes)
        Dump{job.plan(), lane, format == DumpFormat::JsonLines, out, loader.selectors[0]}.run(sink, job.run(),
                                                                                              loader.unpacker);
    job.finish();
}

}  // namespace traceevt
