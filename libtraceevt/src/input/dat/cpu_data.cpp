// A damaged table of CPUs must not make us read data twice, or pass over some without a word.
#include <fmt/core.h>

#include <kbuf/subbuffer.hpp>

#include "base/limits.hpp"
#include "input/dat/metadata.hpp"
#include "schema/header_page.hpp"

namespace traceevt::dat {
namespace {

bool starts_data(const CpuData& data, const kbuf::Layout& layout, std::uint64_t offset, bool has_sections) {
    const std::string bytes = data.source->read(offset, layout.size);
    if (data.compression != Compression::None)
        return bytes.size() > 12 && can_start(data.compression, bytes.substr(12));
    // The header of a section can pass for that of a sub-buffer.
    const bool has_header = has_sections && bytes.size() >= kSectionHeaderSize &&
                            load<std::uint16_t>(&as_bytes(bytes)[2], layout.order) <= 1;
    const std::uint16_t id = has_header ? load<std::uint16_t>(as_bytes(bytes).data(), layout.order) : UINT16_MAX;
    if (id <= ModulesFile) return false;
    const kbuf::SubBuffer page{as_bytes(bytes), layout};
    return page.used() > 0 && page.fault() == kbuf::Fault::None && page.begin() != kbuf::SubBuffer::end();
}

}  // namespace

void check_cpu_data(Capture& capture) {
    std::vector<std::pair<CpuData*, const kbuf::Layout*>> all;
    for (Instance& instance : capture.instances) {
        if (!is_subbuffer_size(instance.layout.size)) {
            throw Error(
                capture.name, 14,
                fmt::format("the page size {} is impossible, or past the limit of 16 MiB", instance.layout.size));
        }
        std::ranges::stable_sort(instance.cpus, {}, &CpuData::cpu);
        for (CpuData& data : instance.cpus) {
            if (data.size != 0) all.emplace_back(&data, &instance.layout);
        }
    }
    std::ranges::stable_sort(all, {}, [](const auto& entry) { return entry.first->offset; });
    for (std::size_t i = 0; i < all.size(); ++i) {
        CpuData& data = *all[i].first;
        const kbuf::Layout& layout = *all[i].second;
        const auto note = [&](std::uint64_t offset, const std::string& cause) {
            capture.damage->add({Damage::Kind::Metadata, capture.name, offset, data.cpu, cause});
        };
        const std::uint64_t next = i + 1 < all.size() ? all[i + 1].first->offset : UINT64_MAX;
        if (data.size > next - data.offset) {
            note(data.offset, "its data overlaps that of another CPU, and is cut there");
            data.size = next - data.offset;
        }
        const std::uint64_t limit = std::min(next, data.source->size());
        if (data.offset >= limit || data.size > limit - data.offset) continue;
        const std::uint64_t end = data.offset + round_up(data.size, layout.size);
        if (end < limit && starts_data(data, layout, end, capture.version == 7))
            note(end, "the data after its own belongs to no CPU, and is skipped");
    }
}

}  // namespace traceevt::dat
