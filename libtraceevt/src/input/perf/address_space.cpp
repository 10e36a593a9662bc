#include "input/perf/address_space.hpp"

namespace traceevt::perf {

void AddressSpace::add(const Mapping& mapping) {
    const auto keep = [&](const Mapping& part) { mappings_[part.start + part.size - 1] = part; };
    const std::uint64_t last = mapping.start + mapping.size - 1;
    while (overlaps(mapping)) {
        const auto node = mappings_.extract(mappings_.lower_bound(mapping.start));
        const Mapping& old = node.mapped();
        if (old.start < mapping.start) keep({old.start, mapping.start - old.start, old.offset, old.file});
        if (node.key() > last) keep({last + 1, node.key() - last, old.offset_of(last + 1), old.file});
    }
    if (mapping.file != nullptr) keep(mapping);
}

bool AddressSpace::overlaps(const Mapping& mapping) const {
    const auto next = mappings_.lower_bound(mapping.start);
    return next != mappings_.end() && next->second.start <= mapping.start + mapping.size - 1;
}

const Mapping* AddressSpace::find(std::uint64_t address) const {
    const auto next = mappings_.lower_bound(address);
    return next != mappings_.end() && next->second.holds(address) ? &next->second : nullptr;
}

}  // namespace traceevt::perf
