/// @file
/// Each CPU's records in blocks that can be read in any order: for a viewer, or to go backwards.
#pragma once

#include <traceevt/trace.hpp>

namespace traceevt {

/// Some of one CPU's records, in their order. It may be kept for longer than its reader and its trace.
struct RecordBlock {
    /// One event.
    struct Record {
        std::uint64_t timestamp = 0;  ///< As `Event::timestamp`.
        Bytes payload;                ///< As `Event::payload`.
        std::int64_t lost = 0;        ///< How many events were lost just before it, or -1 for an unknown number.
    };

    std::vector<Record> records;  ///< There may be none.
    std::string bytes;            ///< What the payloads point into.
};

namespace detail {
class BlockSource;
}

/// Reads one instance of one file, for one thread at a time. An input that has no sub-buffers is read into memory.
class TRACEEVT_API RecordBlocks {
public:
    /// The top instance is named "". Without a handler, damage is thrown as an Error by the call that meets it.
    RecordBlocks(const Trace& trace, const std::string& instance, DamageHandler on_damage = {});
    /// It can be moved, but not copied.
    RecordBlocks(RecordBlocks&& other) noexcept;
    /// Takes over the other.
    RecordBlocks& operator=(RecordBlocks&& other) noexcept;
    RecordBlocks(const RecordBlocks&) = delete;
    RecordBlocks& operator=(const RecordBlocks&) = delete;
    ~RecordBlocks();

    /// One more than the highest CPU. Records that do not tell theirs are under 0.
    [[nodiscard]] std::uint32_t cpu_count() const noexcept;
    /// A CPU's blocks count from 0. Null past the last. The same index always gives the same records.
    [[nodiscard]] std::shared_ptr<const RecordBlock> block(std::uint32_t cpu, std::size_t index);
    /// It unpacks nothing.
    [[nodiscard]] std::size_t block_count(std::uint32_t cpu);
    /// The names that samples bring, which are not in the Catalog. Each pid has its last.
    [[nodiscard]] const std::map<std::int32_t, std::string>& sampled_names() const noexcept;

private:
    std::unique_ptr<detail::BlockSource> source_;
};

}  // namespace traceevt
