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
    };

    EventTexts(const ReportSetup& setup, const Lane& lane, NameNumbers& names);

    [[gnu::always_inline]] const Entry& entry(std::uint16_t type) {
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
        if (entry.program) {
            entry.program->write(context_, out);
        } else {
            out.hex_bytes(record.payload().subspan(common::kSize), " ");
        }
        if (entry.drops_newline) out.drop_final_newline(start);
        if (setup_->options->for_terminal) escape_newlines(out, start, record);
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
