#include "stream/subbuffer_walk.hpp"

#include <fmt/core.h>

namespace traceevt {

void require_subbuffers(const Capture& capture) {
    if (capture.has_subbuffers()) return;
    throw Error(capture.name, std::nullopt,
                fmt::format("a {} file has no ring-buffer sub-buffers", capture.format_name()), Error::Kind::Request);
}

SubBufferWalk::SubBufferWalk(const Job& job, const Lane& lane, Loader& loader)
    : job_(&job),
      lane_(&lane),
      selector_(&loader.selectors[lane.file]),
      unpacker_(&loader.unpacker),
      reader_(*lane.data, lane.instance->layout),
      is_in_order_(job.plan().has_window() && seek_window(reader_, lane, job.plan().from, loader.unpacker)),
      keeps_all_(job.plan().keeps_all(lane.file)),
      sequence_(lane.capture->is_live()) {}

bool SubBufferWalk::enter(Block& block, std::size_t offset, const kbuf::SubBuffer& page, BlockEdges& edges) {
    check_page(reader_, block, offset, page, edges);
    const bool is_late = corrected(page.base_timestamp()) > job_->plan().to;
    if (page.used() != 0) edges.add_page(corrected(page.base_timestamp()), is_in_order_ && is_late);
    if (page.lost_events()) stack_owners_.see_loss();
    if (!is_late && reaches_window(page)) return true;
    // The event of a stack can be in the sub-buffer before it.
    for (const kbuf::Record& record : page) is_selected(record.payload());
    return false;
}

std::uint64_t SubBufferWalk::corrected(std::uint64_t time) const {
    return lane_->capture->corrections.apply(time, lane_->cpu);
}

bool SubBufferWalk::reaches_window(const kbuf::SubBuffer& page) const {
    const std::uint64_t from = job_->plan().from;
    if (corrected(page.base_timestamp()) >= from) return true;
    return std::ranges::any_of(page, [&](const kbuf::Record& record) { return corrected(record.timestamp()) >= from; });
}

}  // namespace traceevt
