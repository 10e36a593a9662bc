#include "report/page_notes.hpp"

#include <fmt/core.h>

namespace traceevt {

void PageNotes::write_start(TextBuffer& out, const Record& record, const Lane& lane, const LoadedBlock& origin,
                            bool debug) {
    out.append(fmt::format("CPU:{} [SUBBUFFER START]", cpu_text(lane.cpu)));
    const Bytes page = page_of(origin, lane.instance->layout, record);
    const std::uint64_t offset = lane.data->file_offset(origin.address, origin.bytes.size() - page.size());
    if (debug)
        out.append(fmt::format(" [{}:{:#x}]", kbuf::SubBuffer{page, lane.instance->layout}.base_timestamp(), offset));
    out.push('\n');
}

void PageNotes::write_details(TextBuffer& out, const Record& record, const Lane& lane, const LoadedBlock& origin) {
    const Bytes page = page_of(origin, lane.instance->layout, record);
    Place& place = places_[record.lane];
    if (place.address != origin.address || place.page != page.data()) {
        place = {origin.address, page.data(), kbuf::SubBuffer{page, lane.instance->layout}.cursor()};
    }
    while (place.cursor.record().payload().data() != record.data && place.cursor.next()) {
    }
    const kbuf::Record& own = place.cursor.record();
    char* at = write_decimal(write_text(out.room(4 * kNumberRoom), " ["), own.delta_field());
    at = write_hex(write_text(at, ":0x"), own.offset());
    out.commit(write_text(write_decimal(write_text(at, ":"), own.payload().size()), "]"));
    for (kbuf::Cursor ahead = place.cursor; ahead.next_raw() && ahead.record().kind() != kbuf::Kind::Data;) {
        const kbuf::Record& other = ahead.record();
        if (other.kind() == kbuf::Kind::Padding) {
            out.append(fmt::format("\n PADDING: delta:{} length:{}", other.delta(), other.length() - 4));
        } else if (other.kind() == kbuf::Kind::TimeExtend) {
            out.append(fmt::format("\n TIME EXTEND: delta:{} length:0", other.delta()));
        } else {
            out.append(fmt::format("\n TIME STAMP: timestamp:{} length:0", other.timestamp()));
        }
    }
}

}  // namespace traceevt
