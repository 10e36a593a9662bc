#include "stream/environments.hpp"

namespace traceevt {

Environment environment_of(const Plan& plan, std::size_t boot, Dialect dialect) {
    const Capture& capture = *plan.boots[boot].capture;
    Environment environment = environment_of(capture, *plan.boots[boot].instance, dialect);
    for (const Guest& guest : capture.guests) {
        for (const Capture* other : plan.captures) {
            if (other->trace_id != guest.trace_id) continue;
            for (const std::int32_t thread : guest.threads) environment.guests[thread] = &other->catalog;
        }
    }
    return environment;
}

}  // namespace traceevt
