// One CPU's records, by their place or by their offset.
#include "input.hpp"

using namespace traceevt;
using namespace traceevt::compat;

namespace {

// A record's `offset` is its CPU, its block and its index there. A chunk of 32 MiB has fewer than 2^22 records. The CPU
// counts from 1, since programs take 0 for no record, and leaves the sign bit free.
constexpr unsigned kIndexBits = 22;
constexpr unsigned kBlockBits = 26;

/// It keeps its payload alive.
struct OwnedRecord : tep_record {
    std::shared_ptr<const RecordBlock> block;
};

/// Most programs free each record before they read the next.
thread_local std::unique_ptr<OwnedRecord> spare_record;

tep_record* owned_record(const tracecmd_input& handle, std::size_t cpu, const CpuPlace& place) {
    OwnedRecord* record = spare_record ? spare_record.release() : new OwnedRecord;
    handle.describe(*record, cpu, place);
    record->block = place.block;
    return record;
}

bool has_cpu(const tracecmd_input* handle, int cpu) {
    return handle != nullptr && cpu >= 0 && cpu < std::ssize(handle->places);
}

}  // namespace

const tracecmd_input::Record* tracecmd_input::enter_next_block(std::size_t cpu) {
    CpuPlace& place = places[cpu];
    while (blocks && (!place.block || place.index == place.block->records.size())) {
        const std::size_t next = place.block ? place.block_index + 1 : 0;
        std::shared_ptr<const RecordBlock> block = blocks->block(static_cast<std::uint32_t>(cpu), next);
        if (!block) return nullptr;
        place = {std::move(block), next};
    }
    return &place.block->records[place.index];
}

const tracecmd_input::Record* tracecmd_input::peek_back(std::size_t cpu) {
    CpuPlace& place = places[cpu];
    while (place.index == 0) {
        if (place.block_index == 0 || !blocks) return nullptr;
        place.block = blocks->block(static_cast<std::uint32_t>(cpu), --place.block_index);
        place.index = place.block->records.size();
    }
    return &place.block->records[place.index - 1];
}

void tracecmd_input::describe(tep_record& out, std::size_t cpu, const CpuPlace& place) const {
    constexpr int kLongestWithoutLength = 112;
    const Record& record = place.block->records[place.index];
    out.ts = record.timestamp + static_cast<unsigned long long>(time_offset);
    out.offset = ((cpu + 1ULL) << kBlockBits | place.block_index) << kIndexBits | place.index;
    out.missed_events = record.lost;
    out.size = static_cast<int>(record.payload.size());
    out.record_size = out.size + (out.size > kLongestWithoutLength ? 8 : 4);
    out.data = writable(record.payload.data());
    out.cpu = static_cast<int>(cpu);
    out.ref_count = 1;
    out.locked = 0;
    out.priv = nullptr;
}

tep_record* tracecmd_read_data(tracecmd_input* handle, int cpu) {
    if (!has_cpu(handle, cpu)) return nullptr;
    return or_else<tep_record*>(nullptr, [&]() -> tep_record* {
        const auto own = static_cast<std::size_t>(cpu);
        if (handle->peek(own) == nullptr) return nullptr;
        tep_record* record = owned_record(*handle, own, handle->places[own]);
        ++handle->places[own].index;
        return record;
    });
}

tep_record* tracecmd_read_cpu_first(tracecmd_input* handle, int cpu) {
    if (has_cpu(handle, cpu)) handle->places[static_cast<std::size_t>(cpu)] = {};
    return tracecmd_read_data(handle, cpu);
}

tep_record* tracecmd_read_at(tracecmd_input* handle, unsigned long long offset, int* cpu) {
    const int own = static_cast<int>(offset >> (kIndexBits + kBlockBits)) - 1;
    if (!has_cpu(handle, own)) return nullptr;
    return or_else<tep_record*>(nullptr, [&]() -> tep_record* {
        CpuPlace place{nullptr, static_cast<std::size_t>(offset >> kIndexBits & ((1U << kBlockBits) - 1)),
                       static_cast<std::size_t>(offset & ((1U << kIndexBits) - 1))};
        if (handle->blocks) place.block = handle->blocks->block(static_cast<std::uint32_t>(own), place.block_index);
        if (!place.block || place.index >= place.block->records.size()) return nullptr;
        if (cpu != nullptr) *cpu = own;
        return owned_record(*handle, static_cast<std::size_t>(own), place);
    });
}

void tracecmd_free_record(tep_record* record) {
    if (record == nullptr || --record->ref_count != 0) return;
    auto* own = static_cast<OwnedRecord*>(record);
    own->block.reset();
    spare_record.reset(own);
}

unsigned long long tracecmd_get_first_ts(tracecmd_input* handle) {
    std::optional<unsigned long long> first;
    for (std::size_t cpu = 0; cpu < handle->places.size(); ++cpu) {
        CpuPlace kept = std::move(handle->places[cpu]);
        tep_record* record = tracecmd_read_cpu_first(handle, static_cast<int>(cpu));
        if (record != nullptr) first = std::min(record->ts, first.value_or(record->ts));
        tracecmd_free_record(record);
        handle->places[cpu] = std::move(kept);
    }
    return first.value_or(0);
}
