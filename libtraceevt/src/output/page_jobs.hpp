// One CPU's selected records as new pages: read and packed in order, compressed in parallel, written in order.
#pragma once

#include "output/compressor.hpp"
#include "stream/pipeline.hpp"

namespace traceevt {

/// Takes the bytes as they are to be stored, and the count of chunks in them.
using ChunkSink = std::function<void(std::string_view, std::size_t)>;

/// Each thread takes a copy of `compressor`, which must be unused. `sink` is called by one thread at a time.
void repack_lane(const Plan& plan, std::size_t lane, const kbuf::Layout& layout, const Compressor& compressor,
                 const RunOptions& run, const ChunkSink& sink);

}  // namespace traceevt
