#pragma once

#include <atomic>

#include "base/limits.hpp"
#include "stream/sample.hpp"

namespace traceevt {

/// One capture's task names: those that were saved, and those that scheduler events give as they pass. As in
/// trace-cmd a name is never replaced. Records are known by their number, which is their place in the stream.
class TaskBook {
public:
    explicit TaskBook(const Catalog& catalog);

    /// For the serial step. The name holds from record `since` on, if the pid has none yet.
    void learn(std::int32_t pid, std::string_view name, std::uint64_t since);

    /// The name as of record `number`. For any thread, once the serial step has passed that record.
    [[nodiscard]] std::optional<std::string_view> name(std::int32_t pid, std::uint64_t number) const;
    /// Whether `name` could give one, for some record. For any thread.
    [[nodiscard]] bool knows(std::int32_t pid) const {
        const PidBlock* block = block_of(pid);
        return block != nullptr && (block->known.load(std::memory_order_acquire) & bit_of(pid)) != 0;
    }
    /// The name of the task that was running, which a perf sample brings itself.
    [[nodiscard]] std::optional<std::string_view> name(const Record& record, const Lane& lane,
                                                       std::uint64_t number) const;

private:
    struct Entry {
        std::uint64_t since = 0;
        std::array<char, 16> text{};
    };
    /// The names of 64 pids in a row.
    struct PidBlock {
        std::atomic<std::uint64_t> known = 0;
        std::unique_ptr<std::array<Entry, 64>> learnt;
    };
    /// Two levels, so that a small trace touches little memory.
    using PidRange = std::array<PidBlock, 256>;

    static bool is_pid(std::int32_t number) { return number >= 0 && number < limits::kPids; }
    static std::uint64_t bit_of(std::int32_t pid) { return 1ULL << static_cast<std::uint32_t>(pid) % 64; }
    [[nodiscard]] const PidBlock* block_of(std::int32_t pid) const {
        const std::uint32_t index = static_cast<std::uint32_t>(pid) / 64;
        const PidRange* range = is_pid(pid) ? ranges_[index / 256].load(std::memory_order_acquire) : nullptr;
        return range == nullptr ? nullptr : &(*range)[index % 256];
    }
    PidBlock& block_for(std::int32_t pid);

    const Catalog* catalog_;
    std::array<std::atomic<PidRange*>, 256> ranges_{};
    std::vector<std::unique_ptr<PidRange>> owned_;
};

}  // namespace traceevt
