#include "input/kernel_facts.hpp"

#include <kbuf/subbuffer.hpp>

#include "catalog/parts.hpp"
#include "input/block_reader.hpp"
#include "input/spool.hpp"

namespace traceevt {
namespace {

/// Such a kernel gives every record a length word. Others do so only where the header has no room for the length.
bool pads_records_to_8(const CpuData& data, const kbuf::Layout& layout) {
    constexpr std::size_t kLongestShortPayload = 112;
    Block block;
    if (data.source->is_live()) {
        block.bytes = data.source->read(0, kSniffSize);
    } else {
        Unpacker unpacker;
        BlockReader{data, layout, layout.size}.next(block, unpacker);
    }
    for (const kbuf::Record& record : kbuf::SubBuffer{as_bytes(block.bytes), layout}) {
        if (record.type() != 0 || record.length() % 8 != 0) return false;
        if (record.payload().size() <= kLongestShortPayload) return true;
    }
    return false;
}

}  // namespace

void settle_kernel_facts(Capture& capture) {
    CatalogParts& parts = parts_of(capture.catalog);
    std::vector<std::pair<CpuData, kbuf::Layout>> samples;
    for (Instance& instance : capture.instances) {
        instance.layout.counts_events = instance.clock == "counter";
        if (!EarlierBoot::is_current(instance.last_boot_info))
            instance.boot =
                earlier_boot_of(instance.last_boot_info, capture.modules ? capture.modules() : "", *parts.symbols);
        for (const CpuData& data : instance.cpus) {
            if (data.size != 0 && samples.size() < 4) samples.emplace_back(data, instance.layout);
        }
    }
    parts.pads_records_to_8.reset([samples] {
        return std::ranges::any_of(samples,
                                   [](const auto& sample) { return pads_records_to_8(sample.first, sample.second); });
    });
}

}  // namespace traceevt
