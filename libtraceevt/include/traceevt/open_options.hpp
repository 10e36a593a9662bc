/// @file
/// How to open an input.
#pragma once

#include <filesystem>
#include <kbuf/layout.hpp>
#include <optional>
#include <string>
#include <vector>

namespace traceevt {

/// What a capture does not say about itself, and how to treat its times.
struct OpenOptions {
    /// A tracefs folder, live or copied, whose formats describe bare pages or a perf.data that has none.
    std::filesystem::path formats = {};
    /// Files of `/sys/kernel/btf`: `vmlinux`, then modules, or a folder of them. They take the place of the capture's
    /// own.
    std::vector<std::filesystem::path> btf = {};
    /// A copy of `/proc/kallsyms`, in place of the capture's own.
    std::filesystem::path kallsyms = {};

    /// The size of bare pages. This, either of the next two, or `formats` allows a file that has no header.
    std::optional<std::uint32_t> page_size = {};
    /// The word size of the kernel that wrote bare pages: 4 or 8.
    std::optional<std::uint8_t> long_size = {};
    /// The byte order of bare pages.
    std::optional<kbuf::ByteOrder> byte_order = {};
    /// The CPU that bare pages came from, unless a `cpuN` in their path tells.
    std::optional<std::uint32_t> cpu = {};

    /// Leaves out all corrections: times are the ring buffer's own.
    bool raw_times = false;
    /// Leaves out the offset to the wall clock that `trace-cmd record --date` stores.
    bool without_date = false;
    /// Added to every time. One that would put an event below zero is refused.
    std::int64_t time_offset = 0;
    /// Turns a clock that counts ticks into nanoseconds. 0 leaves it alone.
    std::uint64_t ticks_per_second = 0;
    /// Counts time from the first event: of several files, from the first of all that ask for this.
    bool starts_at_zero = false;

    /// Bare pages on a pipe are delivered as they arrive, and not stored first. Such a trace allows one pass.
    bool live = false;
    /// Takes a file with no header for bare pages, and a folder with no formats, as a dump of sub-buffers can.
    bool needs_no_formats = false;
    /// Of a folder only the formats are read. It may then lack pages, or be a running kernel's tracefs.
    bool formats_only = false;
    /// For a text, which is read through once as it is opened. 0 means one for each core.
    unsigned threads = 0;

    /// For a perf.data: the root of a copy of the recorded machine's files, or a folder with its programs.
    std::filesystem::path symfs = {};
    /// perf's build-id cache. Without it, that is `$PERF_BUILDID_DIR` or `~/.debug`.
    std::filesystem::path buildid_dir = {};
    /// The samples to make of Intel PT, in perf's spelling: `i1000i`, `i10us`, `b` or `qi`. Empty for none.
    std::string itrace = {};
};

/// One of several files that are opened together.
struct Input {
    std::filesystem::path path = {};  ///< As for `Trace::open`.
    OpenOptions options = {};         ///< Its own.
};

}  // namespace traceevt
