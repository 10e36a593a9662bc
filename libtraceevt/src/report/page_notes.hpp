// `--boundary` and `--debug`: where a record lies in its sub-buffer.
#pragma once

#include "stream/feed.hpp"

namespace traceevt {

class PageNotes {
public:
    /// `CPU:3 [SUBBUFFER START]`, with the base time and the place for `--debug`, as a line.
    static void write_start(TextBuffer& out, const Record& record, const Lane& lane, const LoadedBlock& origin,
                            bool debug);
    /// ` [delta:offset:size]`, and a line for each record up to the next event.
    void write_details(TextBuffer& out, const Record& record, const Lane& lane, const LoadedBlock& origin);

private:
    struct Place {
        std::uint64_t address = UINT64_MAX;
        const std::byte* page = nullptr;
        kbuf::Cursor cursor;
    };

    /// Each lane's walk so far, so that a page is not walked anew for each record.
    std::map<std::uint16_t, Place> places_;
};

}  // namespace traceevt
