/// @file
/// What a capture is, and what each CPU holds: `traceevt info`.
#pragma once

#include <traceevt/text.hpp>
#include <traceevt/trace.hpp>

namespace traceevt {

/// What one CPU, or all together, hold.
struct EventCounts {
    std::optional<TimeSpan> span;      ///< Nothing if there is no event.
    std::uint64_t events = 0;          ///< Those that are selected.
    std::uint64_t subbuffers = 0;      ///< Those that were read.
    std::uint64_t gaps = 0;            ///< The places where events were lost.
    std::uint64_t uncounted_gaps = 0;  ///< Those of them where the kernel could not say how many.
    std::uint64_t lost = 0;            ///< The sum of the other gaps' counts.
};

/// What a recording of samples adds.
struct Sampling {
    bool is_pipe_form = false;               ///< Whether perf wrote it to a pipe.
    std::vector<std::string> opened;         ///< The events that perf opened.
    std::uint64_t hardware_trace_bytes = 0;  ///< Such as Intel PT, which is not decoded.
};

/// What a text says of itself.
struct TextFacts {
    std::string layout;                      ///< In words, such as `trace-cmd report`.
    bool has_times = true;                   ///< A function graph has none by default.
    bool counts_from_start = false;          ///< Whether they count from the start of the trace, and not from boot.
    std::optional<std::uint64_t> precision;  ///< The nanoseconds in their last digit. Nothing for ticks.
    std::uint64_t unread_lines = 0;          ///< Those inside the trace that cannot be read.
};

/// The result of `info`. A string is empty where the file does not tell.
struct Info {
    /// One CPU of one instance.
    struct Cpu {
        std::optional<std::uint32_t> cpu;  ///< Nothing where the capture does not tell.
        EventCounts counts;                ///< What it holds.
    };
    /// One ring buffer.
    struct Instance {
        std::string name;                             ///< Empty for the top one.
        std::string clock;                            ///< Its own.
        TimeUnit unit = TimeUnit::Nanoseconds;        ///< Of its times, after corrections.
        std::optional<std::uint32_t> subbuffer_size;  ///< Nothing for an input that has no sub-buffers.
        bool is_text = false;                         ///< Whether it holds a latency tracer's text.
        std::vector<Cpu> cpus;                        ///< Those with data.
    };

    std::string file;                       ///< As it was opened.
    std::string format;                     ///< `trace.dat`, `tracefs`, `pages`, `perf.data` or `text`.
    std::optional<unsigned> version;        ///< Of a trace.dat.
    std::string compression;                ///< `none`, `zlib` or `zstd`.
    Abi abi;                                ///< The kernel's.
    std::string kernel;                     ///< Its uname.
    std::string recorder;                   ///< The version of the program that wrote the file.
    std::string clock;                      ///< The top instance's.
    TimeUnit unit = TimeUnit::Nanoseconds;  ///< Of that.
    std::string corrections;                ///< Those that the file applies to its times, in words.
    std::uint32_t cpu_count = 0;            ///< 0 if it is not known.
    std::size_t formats = 0;                ///< How many event formats it has.
    EventCounts total;                      ///< Over the selected instances.
    std::optional<Sampling> sampling;       ///< Only for a recording of samples.
    std::vector<Instance> instances;        ///< Those that are selected.
    std::optional<TextFacts> text;          ///< Only for events that were read from text.
};

/// Reads the selected events of one file.
[[nodiscard]] TRACEEVT_API Info info(const Trace& trace, const Selection& selection = {});
/// As the command prints it.
[[nodiscard]] TRACEEVT_API std::string to_text(const Info& info, const Terminal& terminal = {});
/// As the command prints it with `--json`.
[[nodiscard]] TRACEEVT_API std::string to_json(const Info& info);

}  // namespace traceevt
