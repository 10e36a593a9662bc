// Every limit on what input may claim. docs/limits.md states them for users.
#pragma once

#include <cstddef>
#include <cstdint>
#include <traceevt/limits.hpp>

namespace traceevt::limits {

inline constexpr std::size_t kKiB = 1024;
inline constexpr std::size_t kMiB = 1024 * kKiB;

inline constexpr std::size_t kChunkSize = 32 * kMiB;
/// An instance with no more sub-buffers than this is read whole for a window. Compressed bytes count eight times.
inline constexpr std::size_t kUnsearched = 4 * kMiB;
/// One metadata section or text file: all formats, kallsyms, BTF.
inline constexpr std::size_t kSectionSize = 256 * kMiB;
inline constexpr std::size_t kFormatSize = kMiB;
inline constexpr std::size_t kFormats = 65536;
inline constexpr std::size_t kFields = 4096;
inline constexpr std::size_t kOptions = 1U << 20;
/// A name inside a binary header: of a system, instance or clock.
inline constexpr std::size_t kNameSize = 4 * kKiB;
inline constexpr std::size_t kInstances = 4096;
/// CPUs with data, over all instances and files.
inline constexpr std::size_t kStreams = 65535;
/// Brackets and operators inside one another, in a print format or filter.
inline constexpr unsigned kNesting = 256;
/// Operators in a row, after constants are folded.
inline constexpr unsigned kExpressionDepth = 1024;
inline constexpr std::uint32_t kExpressionNodes = 1U << 18;
inline constexpr std::size_t kVariables = 256;
inline constexpr std::size_t kPatternSize = kKiB;
/// A regular expression once its repeats are written out. Each byte of text can cost that many steps.
inline constexpr int kPatternSteps = 4096;
/// The fields that are shown for an argument which cannot be evaluated.
inline constexpr std::size_t kRawValues = 64;
/// A printf width or precision.
inline constexpr int kPrintWidth = 8192;
/// The text of one event.
inline constexpr std::size_t kEventText = 16 * kMiB;
/// The kernel's PID_MAX_LIMIT.
inline constexpr std::int32_t kPids = 1 << 22;
inline constexpr std::size_t kPerfEvents = 16384;
inline constexpr std::size_t kPerfIds = 1U << 22;
/// Files that a perf.data's processes map. Code in any more has no names.
inline constexpr std::size_t kCodeFiles = 1U << 22;
/// A longer name of a program's function, or of its file, is cut short.
inline constexpr std::size_t kFunctionName = 8 * kKiB;
/// A hardware trace between two synchronisation points: its bytes, and the runs of instructions in them.
inline constexpr std::size_t kHardwareStretch = 64 * kMiB;
inline constexpr std::size_t kHardwareBlocks = 1U << 22;
inline constexpr std::size_t kCounterIntervals = 1U << 19;
/// Starts that wait for their ends in `latency`, and values that `stats` counts apart.
inline constexpr std::size_t kDistinctKeys = 1U << 20;
/// For the parts of a wait: the switches and interrupts of all CPUs since it began, and its run queues. The rest is not
/// known.
inline constexpr std::size_t kSwitchesKept = 1U << 19;
inline constexpr std::size_t kStays = 1024;
/// The sections that one thread has begun and not ended. Past it, the oldest is taken to have no end.
inline constexpr std::size_t kMarkerDepth = 1024;
/// A picture's lanes for CPUs, its lanes for tasks, the rows of spans in one of those, and its size.
inline constexpr std::size_t kCpuLanes = 1024;
inline constexpr std::size_t kTaskLanes = 64;
inline constexpr std::size_t kNestedRows = 32;
inline constexpr std::size_t kPictureSize = 2 * kMiB;
/// Of a text trace: a line, the name of an event or key, the frames of a stack, and what the text may describe.
inline constexpr std::size_t kTextLineSize = kMiB;
inline constexpr std::size_t kTextNameSize = 256;
inline constexpr std::size_t kTextFrames = 1024;
inline constexpr std::size_t kTextTypes = 16384;
inline constexpr std::size_t kTextFields = 1024;
inline constexpr std::size_t kTextFieldsInAll = 1U << 18;
inline constexpr std::size_t kArchiveMembers = 200'000;
inline constexpr std::uint64_t kUnpackedSize = 32ULL << 30;
/// The samples that are held in memory to be put in order. More wait in a temporary file.
inline constexpr std::size_t kUnorderedSamples = 192 * kMiB;

}  // namespace traceevt::limits
