#pragma once

#include <filesystem>
#include <kbuf/layout.hpp>
#include <optional>
#include <vector>

namespace traceevt {

/// What a capture does not say about itself, and how to treat its times.
struct OpenOptions {
    /// A tracefs folder, live or copied, whose formats describe bare pages or a perf.data that has none.
    std::filesystem::path formats = {};
    /// Files of `/sys/kernel/btf`: `vmlinux`, then modules. They take the place of the capture's own.
    std::vector<std::filesystem::path> btf = {};
    /// A copy of `/proc/kallsyms`, in place of the capture's own.
    std::filesystem::path kallsyms = {};

    /// For bare pages. Any of these, or `formats`, allows a file that has no header.
    std::optional<std::uint32_t> page_size = {};
    std::optional<std::uint8_t> long_size = {};
    std::optional<kbuf::ByteOrder> byte_order = {};
    /// The CPU that bare pages came from, unless a `cpuN` in their path tells.
    std::optional<std::uint32_t> cpu = {};

    /// Leaves out all corrections: times are the ring buffer's own.
    bool raw_times = false;
    /// Leaves out the offset to the wall clock that `trace-cmd record --date` stores.
    bool without_date = false;
    /// Added to every time.
    std::int64_t time_offset = 0;
    /// Turns a clock that counts ticks into nanoseconds. 0 leaves it alone.
    std::uint64_t ticks_per_second = 0;
};

}  // namespace traceevt
