#pragma once

#include "input/perf/fields.hpp"

namespace traceevt::perf {

/// A record that says that a process, or the kernel, has mapped something.
struct MapRecord {
    std::int32_t pid = 0;
    std::uint64_t start = 0;
    /// Never 0, and it does not run past the last address.
    std::uint64_t size = 0;
    /// For the kernel itself, the address of the symbol that `path` ends in.
    std::uint64_t offset = 0;
    std::uint64_t inode = 0;
    /// In hexadecimal. Empty if the record has none.
    std::string build_id;
    std::string_view path;
    bool is_kernels = false;
    bool is_code = true;
};

/// What the path of the kernel's own map starts with.
inline constexpr std::string_view kKernelPath = "[kernel.kallsyms]";

/// Nothing for any other record, for one of a guest, and for one that makes no sense.
std::optional<MapRecord> map_in(const RawRecord& record, ByteOrder order);

}  // namespace traceevt::perf
