#pragma once

#include "catalog/parts.hpp"

namespace traceevt {

/// Files of one kernel each bring megabytes of the same formats and symbols. This keeps one copy of each.
class SharedTables {
public:
    /// For a catalog that is complete, and whose types nothing else points to yet. It must outlive the later calls.
    void share(Catalog& catalog);

private:
    struct Symbols {
        std::mutex mutex;
        std::vector<std::shared_ptr<const SymbolTable>> tables;
    };

    std::vector<const CatalogParts*> distinct_;
    /// They are read on first use, so this outlives the opening.
    std::shared_ptr<Symbols> symbols_ = std::make_shared<Symbols>();
};

}  // namespace traceevt
