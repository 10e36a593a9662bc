#pragma once

#include "input/capture.hpp"
#include "names/earlier_boot.hpp"

namespace traceevt {

/// For an instance that holds the records of an earlier boot, where its addresses are now.
std::optional<EarlierBoot> earlier_boot_of(const Capture& capture, const Instance& instance);

}  // namespace traceevt
