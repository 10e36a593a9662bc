// A damaged table of CPUs must not make us read data twice, or pass over some without a word.
#include <fmt/core.h>

#include <kbuf/subbuffer.hpp>

#include "base/limits.hpp"
#include "input/dat/metadata.hpp"
#include "schema/header_page.hpp"

namespace traceevt::dat {
namespace {

bool starts_data(const Stretch& stretch, const kbuf::Layout& layout, std::uint64_t offset, bool has_sections) {
    const std::string bytes = stretch.source->read(offset, layout.size);
    if (stretch.compression != Compression::None)
        return bytes.size() > 12 && can_start(stretch.compression, bytes.substr(12));
    // The header of a section can pass for that of a sub-buffer.
    const bool has_header = has_sections && bytes.size() >= kSectionHeaderSize &&
                            load<std::uint16_t>(&as_bytes(bytes)[2], layout.order) <= 1;
    const std::uint16_t id = has_header ? load<std::uint16_t>(as_bytes(bytes).data(), layout.order) : UINT16_MAX;
    if (id <= ModulesFile) return false;
    const kbuf::SubBuffer page{as_bytes(bytes), layout};
    return page.used() > 0 && page.fault() == kbuf::Fault::None && page.begin() != kbuf::SubBuffer::end();
}

}  // namespace

void check_stretches(Capture& capture) {
    std::vector<std::pair<Stretch*, const kbuf::Layout*>> all;
    for (Instance& instance : capture.instances) {
        if (!is_subbuffer_size(instance.layout.size)) {
            throw Error(
                capture.name, 14,
                fmt::format("the page size {} is impossible, or past the limit of 16 MiB", instance.layout.size));
        }
        std::ranges::stable_sort(instance.cpus, {}, &Stretch::cpu);
        for (Stretch& stretch : instance.cpus) {
            if (stretch.size != 0) all.emplace_back(&stretch, &instance.layout);
        }
    }
    std::ranges::stable_sort(all, {}, [](const auto& entry) { return entry.first->offset; });
    for (std::size_t i = 0; i < all.size(); ++i) {
        Stretch& stretch = *all[i].first;
        const kbuf::Layout& layout = *all[i].second;
        const auto note = [&](std::uint64_t offset, const std::string& cause) {
            capture.damage->add({Damage::Kind::Metadata, capture.name, offset, stretch.cpu, cause});
        };
        const std::uint64_t next = i + 1 < all.size() ? all[i + 1].first->offset : UINT64_MAX;
        if (stretch.size > next - stretch.offset) {
            note(stretch.offset, "its data overlaps that of another CPU, and is cut there");
            stretch.size = next - stretch.offset;
        }
        const std::uint64_t limit = std::min(next, stretch.source->size());
        if (stretch.offset >= limit || stretch.size > limit - stretch.offset) continue;
        const std::uint64_t end = stretch.offset + round_up(stretch.size, layout.size);
        if (end < limit && starts_data(stretch, layout, end, capture.version == 7))
            note(end, "the data after its own belongs to no CPU, and is skipped");
    }
}

}  // namespace traceevt::dat
