#include "values/flat_names.hpp"

namespace traceevt {

std::vector<std::string> flat_names(std::span<const Column> columns, std::span<const std::string> own_columns) {
    // `instance` is kept free in every table, so that a field has the same name with and without instances.
    std::set<std::string> taken{"ts", "cpu", "pid", "comm", "instance"};
    taken.insert(own_columns.begin(), own_columns.end());
    std::vector<std::string> names(columns.size());
    // Addresses choose first, because each needs two names that go together.
    for (const bool has_symbols : {true, false}) {
        for (std::size_t i = 0; i < columns.size(); ++i) {
            if (columns[i].has_symbols() != has_symbols) continue;
            std::string name = columns[i].name;
            while (taken.contains(name) || (has_symbols && taken.contains(name + kSymbolSuffix)))
                name.insert(0, "field_");
            taken.insert(name);
            if (has_symbols) taken.insert(name + kSymbolSuffix);
            names[i] = std::move(name);
        }
    }
    return names;
}

}  // namespace traceevt
