#pragma once

#include <traceevt/catalog.hpp>

#include "base/text_buffer.hpp"

namespace traceevt {

/// A record of the blk tracer, as the kernel shows it. False if the record is too short.
bool write_blk_record(TextBuffer& out, const Catalog& catalog, const EventType& type, Bytes payload);

}  // namespace traceevt
