// One event's fields as a message of Perfetto's: its own for that event if it has one, or else the generic one.
#pragma once

#include "export/shapes.hpp"

namespace traceevt {

class PerfettoShape : public Shape {
public:
    PerfettoShape(Environment& its_environment, const EventType& type);

    /// Appends the message's fields, and gives its number in FtraceEvent. Only Perfetto's own message makes tracks.
    std::uint32_t write(TextBuffer& out, const Record& record, const Lane& lane, bool makes_tracks);

private:
    struct KnownField {
        /// Null for the pid of the running task.
        const Cell* cell;
        std::uint32_t number;
    };
    struct KnownWriter;
    struct GenericWriter;

    void match_known_message();
    /// False if the record lacks one of them.
    bool write_known(TextBuffer& out, const Record& record, const Lane& lane);
    void write_text_field(TextBuffer& out, const PaddedText& label, std::string_view text);
    /// Up to the first NUL, as valid UTF-8. Valid until the next call.
    std::string_view cleaned(std::string_view text);

    std::uint32_t known_number_ = 0;
    std::vector<KnownField> known_fields_;
    PaddedText generic_name_;
    PaddedText instance_label_;
    PaddedText period_label_;
    PaddedText cpu_label_;
    TextBuffer value_;
    TextBuffer cleaned_;
};

}  // namespace traceevt
