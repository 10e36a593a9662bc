#pragma once

#include "stream/pipeline.hpp"

namespace traceevt {

/// What goes into a file to give its records their meaning. Each is in the form that the kernel gave it.
struct Tables {
    std::vector<const EventType*> types;
    std::string kallsyms;
    std::string printk_formats;
    std::string task_names;
    std::string btf;
    std::string modules;
    /// The size of the records that they were chosen for, if they were.
    std::uint64_t record_bytes = 0;
};

Tables whole_tables(const Capture& capture);
/// As little as gives the plan's records the same text, in every layout. This reads them all.
Tables needed_tables(const Plan& plan, const RunOptions& run);

}  // namespace traceevt
