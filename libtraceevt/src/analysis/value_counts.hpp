#pragma once

#include <traceevt/stats.hpp>
#include <unordered_map>

#include "stream/environments.hpp"
#include "values/columns.hpp"

namespace traceevt {

/// Counts events by the value of one field, over all types that have it.
class ValueCounts {
public:
    /// Throws Error if no type that the Plan keeps has the field.
    ValueCounts(const Plan& plan, Environments& environments, std::string field);

    void see(const Record& record, Tally tally);
    /// By the value as text. An address shows as its symbol.
    std::map<std::string, Tally> result();

private:
    struct OfType {
        std::optional<Columns> columns;
        /// Null if the type lacks the field.
        const Column* column = nullptr;
        std::unordered_map<std::uint64_t, Tally> numbers;
    };
    struct Counter;

    OfType& of_type(std::uint32_t boot, std::uint16_t id);
    template <class Map, class Key>
    void count(Map& map, const Key& key, Tally tally);

    const Plan* plan_;
    Environments* environments_;
    std::string field_;
    /// By boot and id.
    std::vector<std::vector<std::unique_ptr<OfType>>> types_;
    std::unordered_map<std::string, Tally> texts_;
    std::size_t distinct_ = 0;
    TextBuffer text_;
    std::string key_;
};

}  // namespace traceevt
