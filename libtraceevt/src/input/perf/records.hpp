// The records of a perf.data file, as they are stored.
#pragma once

#include "input/perf/perf_file.hpp"

namespace traceevt::perf {

enum Type : std::uint32_t {
    Map = 1,
    Lost = 2,
    Comm = 3,
    Exit = 4,
    Fork = 7,
    Read = 8,
    Sample = 9,
    Map2 = 10,
    HardwareData = 11,
    HardwareStart = 12,
    LostSamples = 13,
    Switch = 14,
    SwitchOfCpu = 15,
    KernelFunction = 17,
    DeferredChain = 22,
    /// From here on they are perf's own, not the kernel's.
    Attribute = 64,
    TracingData = 66,
    BuildId = 67,
    FinishedRound = 68,
    IdIndex = 69,
    HardwareSetup = 70,
    HardwareTrace = 71,
    CpuMap = 74,
    Stat = 76,
    StatRound = 77,
    EventUpdate = 78,
    Feature = 80,
    Compressed = 81,
    Compressed2 = 83,
    /// And from here on simpleperf's.
    Simpleperf = 32768,
    KernelSymbols = 32769,
    Split = 32772,
    SplitEnd = 32773,
    EventIds = 32774,
    SimpleperfTracingData = 32777,
};

/// Whose code a record is about. Guests and hypervisors are Other.
enum class Mode : std::uint8_t { Unknown, Kernel, User, Other };

struct RawRecord {
    [[nodiscard]] Mode mode() const { return static_cast<Mode>(std::min(misc & 7, 3)); }

    std::uint32_t type = 0;
    /// After the header. Valid until the next record is read.
    Bytes body;
    /// In compressed data, that of the record which holds it.
    std::uint64_t offset = 0;
    /// The bytes that follow it outside its own size: tracing data, or a hardware trace.
    std::uint64_t trailing_size = 0;
    /// The mode, and flags whose meaning depends on the type.
    std::uint16_t misc = 0;
};

/// After damage it searches for the next row of sound records.
class RecordReader {
public:
    /// With `unpacks` false, compressed records are given as they are.
    RecordReader(const PerfFile& file, DamageHandler on_damage, bool unpacks = true);

    /// Null at the end.
    const RawRecord* next();
    /// How far the file has been read.
    [[nodiscard]] std::uint64_t position() const { return base_ + position_; }

private:
    struct Header {
        explicit operator bool() const { return size != 0; }

        std::uint32_t type = 0;
        /// 0 if there is no sound header.
        std::uint32_t size = 0;
        std::uint16_t misc = 0;
    };

    [[nodiscard]] Header header_in(std::string_view bytes) const;
    std::string_view bytes_at(std::uint64_t offset, std::size_t size);
    bool next_stored();
    bool next_unpacked();
    bool next_file();
    void start_unpacking();
    void search_from(std::uint64_t start);
    void report(Damage::Kind kind, std::uint64_t offset, std::string cause) const;

    const PerfFile* file_;
    DamageHandler on_damage_;
    bool unpacks_;
    const Source* source_;
    std::size_t thread_files_read_ = 0;
    /// The size of the files before this one.
    std::uint64_t base_ = 0;
    std::uint64_t position_;
    std::uint64_t end_;
    std::string buffer_;
    std::uint64_t buffer_start_ = 0;
    RawRecord record_;
    std::string joined_;

    Decompressor decompressor_;
    std::string_view packed_;
    bool may_unpack_more_ = false;
    bool stream_is_broken_ = false;
    std::string unpacked_;
    std::size_t unpacked_used_ = 0;
};

}  // namespace traceevt::perf
