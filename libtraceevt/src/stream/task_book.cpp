#include "stream/task_book.hpp"

#include "catalog/parts.hpp"

namespace traceevt {

TaskBook::TaskBook(const Catalog& catalog) : catalog_(&catalog) {
    for (const std::int32_t pid : parts_of(catalog).tasks->pids()) {
        if (is_pid(pid)) block_for(pid).known |= bit_of(pid);
    }
}

TaskBook::PidBlock& TaskBook::block_for(std::int32_t pid) {
    const auto index = static_cast<std::size_t>(pid) / 64;
    if (ranges_[index / 256] == nullptr) ranges_[index / 256] = owned_.emplace_back(std::make_unique<PidRange>()).get();
    return (*ranges_[index / 256].load())[index % 256];
}

void TaskBook::learn(std::int32_t pid, std::string_view name, std::uint64_t since) {
    if (!is_pid(pid) || knows(pid)) return;
    PidBlock& block = block_for(pid);
    if (!block.learnt) block.learnt = std::make_unique<std::array<Entry, 64>>();
    Entry& entry = (*block.learnt)[static_cast<std::size_t>(pid) % 64];
    entry.since = since;
    name.copy(entry.text.data(), entry.text.size());
    block.known.fetch_or(bit_of(pid), std::memory_order_release);
}

std::optional<std::string_view> TaskBook::name(std::int32_t pid, std::uint64_t number) const {
    if (is_pid(pid) && !knows(pid)) return std::nullopt;
    if (const auto saved = catalog_->task_name(pid); saved || !is_pid(pid)) return saved;
    const Entry& entry = (*block_of(pid)->learnt)[static_cast<std::size_t>(pid) % 64];
    if (entry.since > number) return std::nullopt;
    return until_nul({entry.text.data(), entry.text.size()});
}

std::optional<std::string_view> TaskBook::name(const Record& record, const Lane& lane, std::uint64_t number) const {
    const std::string_view own = lane.has_samples() ? sample_of(record, lane)->task_name() : "";
    return own.empty() ? name(pid_of(record, lane), number) : own;
}

}  // namespace traceevt
