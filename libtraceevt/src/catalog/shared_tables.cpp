#include "catalog/shared_tables.hpp"

#include <algorithm>

namespace traceevt {

void SharedTables::share(Catalog& catalog) {
    CatalogParts& parts = parts_of(catalog);
    parts.symbols.share_by([known = symbols_](std::shared_ptr<const SymbolTable> made) {
        const std::scoped_lock lock{known->mutex};
        const auto same = std::ranges::find(known->tables, made->text(), &SymbolTable::text);
        if (same != known->tables.end()) return *same;
        known->tables.push_back(made);
        return made;
    });
    const auto is_same_type = [](const EventType& one, const EventType& other) {
        return one.system() == other.system() && one.text() == other.text();
    };
    const auto same = std::ranges::find_if(distinct_, [&](const CatalogParts* other) {
        return other->abi.order == parts.abi.order && other->abi.long_size == parts.abi.long_size &&
               std::ranges::equal(*other->types, *parts.types, is_same_type);
    });
    if (same == distinct_.end()) return distinct_.push_back(&parts);
    parts.types = (*same)->types;
    parts.listed = (*same)->listed;
    parts.by_id = (*same)->by_id;
    parts.blk_type = (*same)->blk_type;
}

}  // namespace traceevt
