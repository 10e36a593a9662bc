// The table of a section's CPUs is written last, so it is the first thing that a cut file loses.
#include <fmt/core.h>

#include <kbuf/subbuffer.hpp>

#include "base/limits.hpp"
#include "input/dat/sections.hpp"
#include "schema/header_page.hpp"

namespace traceevt::dat {
namespace {

std::uint64_t present_end(const Section& section) {
    return section.body() + std::min(section.size, section.source->size() - section.body());
}

/// Each CPU has its own list of chunks, which starts at a multiple of the page size.
std::vector<CpuData> split_by_chunk_lists(const Section& section, std::uint32_t page_size) {
    std::vector<CpuData> pieces;
    const std::uint64_t end = present_end(section);
    for (std::uint64_t start = round_up(section.body(), page_size);
         start + 16 <= end && pieces.size() < limits::kCpus;) {
        std::uint64_t position = start + 4;
        if (can_start(section.compression, section.source->read(start + 12, 4))) {
            std::uint32_t chunks = Reader{section.source, section.order, start, 4}.u32();
            for (; chunks > 0 && position + 8 <= end; --chunks) {
                const std::uint32_t stored_size = Reader{section.source, section.order, position, 4}.u32();
                if (stored_size == 0) break;
                position += 8ULL + stored_size;
            }
            pieces.push_back({{}, section.source, start, position - start, section.compression});
        }
        start = round_up(position, page_size);
    }
    return pieces;
}

/// With no compression nothing marks where a CPU ends. Time steps back there, or its count of events is reached.
std::vector<CpuData> split_by_time(const Section& section, const kbuf::Layout& layout,
                                   const std::vector<std::uint64_t>& counts) {
    std::vector<CpuData> pieces;
    std::uint64_t previous_time = 0;
    std::uint64_t events = 0;
    for (std::uint64_t offset = round_up(section.body(), layout.size); offset < present_end(section);
         offset += layout.size) {
        const std::string bytes = section.source->read(offset, layout.size);
        const kbuf::SubBuffer page{as_bytes(bytes), layout};
        if (page.used() > 0 && page.header_fault() != kbuf::Fault::UsedTooLarge) {
            const bool counted =
                !pieces.empty() && pieces.size() < counts.size() && events == counts[pieces.size() - 1];
            if (pieces.empty() ||
                ((counted || page.base_timestamp() < previous_time) && pieces.size() < limits::kCpus)) {
                pieces.push_back({.source = section.source, .offset = offset});
                events = 0;
            }
            previous_time = page.base_timestamp();
            for (const kbuf::Record& record : page) {
                previous_time = record.timestamp();
                ++events;
            }
            // A clock can step back a little within one CPU.
            previous_time = std::max(page.base_timestamp(), previous_time - std::min(previous_time, kMicrosecond));
        }
        if (!pieces.empty()) pieces.back().size = offset + layout.size - pieces.back().offset;
    }
    return pieces;
}

}  // namespace

void recover_cpus(Capture& capture, Instance& instance, const Section& section) {
    instance.layout = capture.instances[0].layout;
    if (!is_subbuffer_size(instance.layout.size)) return;
    std::vector<std::uint32_t> busy;
    std::vector<std::uint64_t> counts;
    for (const auto& [cpu, text] : instance.statistics) {
        const std::uint64_t read = instance.statistic(cpu, "read events").value_or(0);
        const std::uint64_t count = read != 0 ? read : instance.statistic(cpu, "entries").value_or(0);
        if (count == 0) continue;
        busy.push_back(cpu);
        counts.push_back(count);
    }
    instance.cpus = section.compression == Compression::None ? split_by_time(section, instance.layout, counts)
                                                             : split_by_chunk_lists(section, instance.layout.size);
    const bool by_statistics = instance.cpus.size() <= busy.size();
    for (std::uint32_t i = 0; i < instance.cpus.size(); ++i) {
        instance.cpus[i].cpu = by_statistics ? busy[i] : i;
        capture.cpu_count = std::max(capture.cpu_count, *instance.cpus[i].cpu + 1);
    }
    capture.damage->add(
        {Damage::Kind::Metadata,
         capture.name,
         section.offset,
         {},
         fmt::format("the table of these records is gone; assumed that they are {}, in pages of {} bytes, "
                     "and that the {} runs found in them are {}",
                     instance.name.empty() ? "the top instance's" : "those of '" + instance.name + "'",
                     instance.layout.size, instance.cpus.size(),
                     by_statistics ? "the CPUs that the statistics show to have events, in order"
                                   : "the CPUs from 0 on, in order")});
}

}  // namespace traceevt::dat
