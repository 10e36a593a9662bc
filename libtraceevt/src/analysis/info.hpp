// What a capture is, and what each CPU holds.
#pragma once

#include "base/text_table.hpp"
#include "stream/survey.hpp"

namespace traceevt {

struct Info {
    const Plan* plan = nullptr;
    std::vector<LaneTotals> lanes;
    /// Of a perf.data file: the bytes of hardware trace, such as Intel PT, which are not decoded.
    std::uint64_t hardware_trace = 0;

    [[nodiscard]] const Capture& capture() const { return *plan->captures[0]; }
    [[nodiscard]] LaneTotals total() const;
};

Info gather_info(const Plan& plan, const RunOptions& run);
std::string info_text(const Info& info, const Terminal& terminal);
/// `trace.dat`, `tracefs`, `pages` or `perf.data`.
std::string_view kind_name(const Capture& capture);

}  // namespace traceevt
