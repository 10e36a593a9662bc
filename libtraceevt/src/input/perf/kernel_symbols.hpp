#pragma once

#include "input/perf/perf_file.hpp"

namespace traceevt::perf {

/// Where the recorded kernel and its modules were, by the maps that perf writes before all samples.
struct KernelLayout {
    /// A symbol, such as `_text`, and its address.
    std::string mark;
    std::uint64_t mark_address = 0;
    std::string build_id;
    /// The first address of each module, by the name that kallsyms has for it.
    std::map<std::string, std::uint64_t, std::less<>> modules;
    bool has_maps = false;
    bool has_hardware_trace = false;
};

KernelLayout kernel_layout_of(const PerfFile& file);
/// kallsyms of any boot of that kernel, as they were in the recorded one. Modules that lay elsewhere are left out.
std::string moved_symbols(std::string kallsyms, const KernelLayout& layout);

}  // namespace traceevt::perf
