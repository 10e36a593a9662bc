#pragma once

#include "input/capture.hpp"

namespace traceevt {

/// Settles what follows from an opened capture's tables and pages: each instance's boot and the rules of its clock,
/// and how the kernel pads records. Call it once, when the symbols are those that will stay.
void settle_kernel_facts(Capture& capture);

}  // namespace traceevt
