#include <fmt/core.h>

#include "base/limits.hpp"
#include "input/dat/metadata.hpp"

namespace traceevt::dat {

void check_end(Capture& capture, const Source& source, std::uint64_t end) {
    // Tapes, `dd` and some copiers pad with zeros, which hold nothing.
    for (std::uint64_t offset = end; offset < source.size(); offset += limits::kMiB) {
        const std::string bytes = source.read(offset, limits::kMiB);
        const std::size_t first = bytes.find_first_not_of('\0');
        if (first == std::string::npos) continue;
        const bool is_trace = source.read(offset + first, kMagic.size()) == kMagic;
        capture.damage->add(
            {.kind = Damage::Kind::Metadata,
             .file = capture.name,
             .offset = offset + first,
             .cause = fmt::format("{} bytes follow the end of the recording, and are skipped{}",
                                  source.size() - offset - first, is_trace ? "; they are another trace.dat" : "")});
        return;
    }
}

}  // namespace traceevt::dat
