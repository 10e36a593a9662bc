#pragma once

#include "report/call_depth.hpp"
#include "report/graph_text.hpp"
#include "schema/common_fields.hpp"

namespace traceevt {

/// Each event type's name and program, compiled when the type is first seen. One to a thread and kernel.
class EventTexts {
public:
    struct Entry {
        /// With what goes around it in the layout. Empty where the kernel shows none.
        PaddedText name;
        std::optional<Program> program;
        ReportSetup::File::Role role = ReportSetup::File::Role::None;
        bool drops_newline = true;
        bool is_message = false;
        /// Whether its text takes more from its line than BodyTexts knows.
        bool is_left_to_line = false;
        /// The room for a Row of its program, and the shortest record that can have one.
        std::uint32_t row_room = 0;
        std::uint32_t least_row_size = UINT32_MAX;
        /// BodyTexts keeps its lists here: those that have rows, the others, and the calls that have their return.
        std::array<Program::Row*, 3> lists{};
    };

    EventTexts(const ReportSetup& setup, const Lane& lane, NameNumbers& names);

    [[gnu::always_inline]] Entry& entry(std::uint16_t type) {
        if (type >= entries_.size() || !entries_[type]) [[unlikely]] {
            add(type);
        }
        return *entries_[type];
    }

    /// The event's own text, without a final newline.
    [[gnu::always_inline]] void write_body(TextBuffer& out, const Entry& entry, const Record& record) {
        const std::size_t start = out.size();
        context_.payload = record.payload();
        context_.time = record.time;
        context_.task_names = &setup_->plan->lanes[record.lane].capture->catalog;
        if (entry.program) {
            entry.program->write(context_, out);
        } else {
            out.hex_bytes(record.payload().subspan(common::kSize), " ");
        }
        if (entry.drops_newline) out.drop_final_newline(start);
        if (setup_->options->for_terminal) escape_newlines(out, start, record);
    }

    /// The same, but a call or return of the function graph tracer is shown as such.
    [[gnu::always_inline]] void write_body_or_call(TextBuffer& out, const Entry& entry, const Record& record) {
        if (entry.role == ReportSetup::File::Role::Graph) {
            if (const GraphFields::Kind* kind = file_->graph.entry(record))
                return graph.write_entry(out, record, *kind);
            if (file_->graph.exit(record) != nullptr) return graph.write_exit(out, record, false);
        }
        write_body(out, entry, record);
    }

    /// `write_body` for a list of rows.
    void write_rows(Entry& entry, Program::Row* first, TextBuffer& scratch) {
        // A row that is cut is written twice, so a type whose texts are often long gets none any more.
        constexpr std::size_t kMostCut = 16;
        if (entry.program && entry.program->write_rows(first, entry.drops_newline, context_, scratch) > kMostCut)
            entry.least_row_size = UINT32_MAX;
    }

    Environment environment;
    GraphText graph;
    AddressNumbers addresses;

private:
    void add(std::uint16_t id);
    void escape_newlines(TextBuffer& out, std::size_t start, const Record& record) const;

    const ReportSetup* setup_;
    const ReportSetup::File* file_;
    std::vector<std::unique_ptr<Entry>> entries_;
    Context context_;
};

}  // namespace traceevt
