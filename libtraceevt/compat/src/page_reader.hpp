// The inside of a kbuffer.
#pragma once

#include <traceevent/kbuffer.h>

#include <kbuf/subbuffer.hpp>

struct kbuffer {
    explicit kbuffer(const kbuf::Layout& wanted) : layout(wanted), page({}, wanted) {}

    kbuf::Cursor cursor;
    bool at_event = false;
    /// Where the first event is, to which the sub-buffer's loss belongs.
    std::uint32_t first_offset = 0;
    int missed = 0;
    kbuf::Layout layout;
    std::byte* start = nullptr;
    kbuf::SubBuffer page;

    /// Lets `kbuffer_raw_get` go on where it was, though its caller keeps only a pointer.
    kbuf::Cursor raw_cursor;
    const void* raw_next = nullptr;
};
