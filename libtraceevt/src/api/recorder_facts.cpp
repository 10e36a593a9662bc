#include <traceevt/recorder_facts.hpp>

#include "stream/job.hpp"

namespace traceevt {

RecorderFacts recorder_facts(const Trace& trace) {
    const Capture& capture = *captures_of(trace)[0];
    const Corrections& corrections = capture.corrections;
    RecorderFacts facts{.trace_id = capture.trace_id,
                        .guests = capture.guests,
                        .header_page = capture.header_page,
                        .subbuffer_size = capture.instances[0].layout.size};
    if (corrections.multiplier != 0)
        facts.tsc_scale = {corrections.multiplier, corrections.shift, corrections.first_ticks};
    for (const Instance& instance : capture.instances) {
        if (instance.boot) facts.last_boot_info[instance.name] = instance.last_boot_info;
    }
    if (!facts.last_boot_info.empty() && capture.modules) facts.modules = capture.modules();
    return facts;
}

}  // namespace traceevt
