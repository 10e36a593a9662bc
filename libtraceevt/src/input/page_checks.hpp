// Signs of missing data that a sub-buffer's own records do not give.
#pragma once

#include <kbuf/subbuffer.hpp>

namespace traceevt {

/// No kernel hands out such a sub-buffer: even an empty one has a time.
inline bool is_zeroed(const kbuf::SubBuffer& page) {
    return page.base_timestamp() == 0 && page.used() == 0 && !page.lost_events() &&
           page.header_fault() == kbuf::Fault::None;
}

/// If the unused part of the sub-buffer at the start of `bytes` holds later ones, the size that they must all have.
std::optional<std::uint32_t> smaller_page_size(kbuf::Bytes bytes, const kbuf::Layout& layout);

}  // namespace traceevt
