#pragma once

#include "stream/pipeline.hpp"

namespace traceevt {

/// Every sub-buffer of each lane in turn, and under it every record of any kind, with the ring buffer's own times.
/// The window picks whole sub-buffers; the filter picks among their events.
void dump_subbuffers(const Plan& plan, bool as_json, const Sink& sink, const RunOptions& run);

}  // namespace traceevt
