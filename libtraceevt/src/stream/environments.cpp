#include "stream/environments.hpp"

#include "catalog/parts.hpp"

namespace traceevt {

Environment environment_of(const Plan& plan, std::size_t boot, Dialect dialect) {
    const Capture& capture = *plan.boots[boot].capture;
    Environment environment = environment_of(capture, *plan.boots[boot].instance, dialect);
    for (const Guest& guest : capture.guests) {
        for (const Capture* other : plan.captures) {
            if (other->trace_id != guest.trace_id) continue;
            for (const std::int32_t thread : guest.threads) environment.guests[thread] = &other->catalog;
        }
    }
    return environment;
}

static bool store_the_same(const CatalogParts& one, const CatalogParts& other) {
    return std::ranges::equal(one.stored_tables, other.stored_tables, [](const auto& a, const auto& b) {
        return a.first == b.first && a.second() == b.second();
    });
}

std::vector<std::uint32_t> first_boots_alike(const Plan& plan) {
    using Kernel = std::tuple<const void*, std::string_view, TimeUnit, bool, std::vector<std::size_t>>;
    std::map<Kernel, std::uint32_t> first;
    std::vector<std::uint32_t> alike;
    for (const auto& [capture, instance, file] : plan.boots) {
        alike.push_back(static_cast<std::uint32_t>(alike.size()));
        const CatalogParts& parts = parts_of(capture->catalog);
        const bool shares_formats = parts.types.use_count() > 1;
        if (!shares_formats || !parts.has_only_stored_tables || instance->boot || !capture->guests.empty()) continue;
        try {
            std::vector<std::size_t> hashes;
            for (const auto& [id, read] : parts.stored_tables) hashes.push_back(std::hash<std::string>{}(read()) + id);
            const Kernel kernel{parts.types.get(), parts.uname, capture->unit(*instance), *parts.pads_records_to_8,
                                hashes};
            const std::uint32_t other = first.try_emplace(kernel, alike.back()).first->second;
            if (other != alike.back() && store_the_same(parts, parts_of(plan.boots[other].capture->catalog)))
                alike.back() = other;
        } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it is told once the table is needed.
        }
    }
    return alike;
}

void find_shared_damage(const Plan& plan, std::span<const std::uint32_t> first_alike) {
    for (std::size_t boot = 0; boot < first_alike.size(); ++boot) {
        const Capture& first = *plan.boots[first_alike[boot]].capture;
        if (first_alike[boot] == boot || first.damage->entries().empty()) continue;
        const CatalogParts& used = parts_of(first.catalog);
        const CatalogParts& own = parts_of(plan.boots[boot].capture->catalog);
        if (used.symbols.is_made() && used.symbols->size() == 0) *own.symbols;
        if (used.strings.is_made() && used.strings->text().empty()) *own.strings;
        if (used.btf.is_made() && used.btf->empty()) *own.btf;
    }
}

}  // namespace traceevt
