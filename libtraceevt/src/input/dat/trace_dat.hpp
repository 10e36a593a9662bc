// trace.dat, versions 6 and 7.
#pragma once

#include "input/capture.hpp"

namespace traceevt {
namespace dat {

inline constexpr std::string_view kMagic = "\x17\x08\x44tracing";

// The tags of version 6.
inline constexpr std::string_view kOptionsTag{"options  \0", 10};
inline constexpr std::string_view kLatencyTag{"latency  \0", 10};
inline constexpr std::string_view kRecordsTag{"flyrecord\0", 10};

/// Of options and, in version 7, of the sections that they point to.
enum Id : std::uint16_t {
    Done = 0,
    Date = 1,
    CpuStatistics = 2,
    Buffer = 3,
    TraceClock = 4,
    Uname = 5,
    Offset = 7,
    CpuCount = 8,
    RecorderVersion = 9,
    TraceId = 11,
    TimeShift = 12,
    GuestInfo = 13,
    TscToNanoseconds = 14,
    Strings = 15,
    Headers = 16,
    FtraceFormats = 17,
    EventFormats = 18,
    Kallsyms = 19,
    PrintkFormats = 20,
    CommandLines = 21,
    BufferText = 22,
    BtfFile = 23,
    LastBootInfo = 24,
    ModulesFile = 25,
};

inline constexpr std::size_t kSectionHeaderSize = 16;

/// Whether an option's payload holds offsets in its own file.
constexpr bool points_into_file(std::uint16_t id) {
    return id == Done || id == Buffer || (id >= Strings && id <= BtfFile) || id == ModulesFile;
}

}  // namespace dat

void read_trace_dat(Capture& capture, const SourcePointer& source);

}  // namespace traceevt
