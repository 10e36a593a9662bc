#include "analysis/value_counts.hpp"

#include <fmt/core.h>

#include "base/limits.hpp"
#include "base/strings.hpp"

namespace traceevt {

ValueCounts::ValueCounts(const Plan& plan, Environment& environment, std::string field)
    : environment_(&environment), field_(std::move(field)) {
    std::vector<std::string_view> names;
    for (const EventType* type : environment.catalog().event_types()) {
        if (!plan.filters[0].rule(type->id()).keep) continue;
        if (type->find_field(field_) != nullptr) return;
        for (const Field& other : type->fields()) names.emplace_back(other.name);
    }
    throw Error(fmt::format("no selected event has a field '{}'{}", field_, suggestion(field_, names)));
}

ValueCounts::OfType& ValueCounts::of_type(std::uint16_t id) {
    if (id >= types_.size()) types_.resize(id + 1U);
    if (types_[id]) return *types_[id];
    OfType& entry = *(types_[id] = std::make_unique<OfType>());
    const EventType* type = environment_->catalog().find(id);
    entry.column.field = type == nullptr ? nullptr : type->find_field(field_);
    if (entry.column.field == nullptr) return entry;
    for (const Column& column : entry.columns.emplace(*environment_, *type).list()) {
        if (column.field == entry.column.field) entry.column = column;
    }
    return entry;
}

template <class Map, class Key>
void ValueCounts::count(Map& map, const Key& key, Tally tally) {
    if (const auto known = map.find(key); known != map.end()) return known->second.add(tally);
    (distinct_++ < limits::kDistinctKeys ? map[key] : texts_["(others, past the limit)"]).add(tally);
}

void ValueCounts::see(const Record& record, Tally tally) {
    OfType& type = of_type(record.type);
    const Field* field = type.column.field;
    if (field == nullptr) return;
    if (const std::optional<std::uint64_t> number = field->number(record.payload()))
        return count(type.numbers, *number, tally);
    const Bytes bytes = field->bytes(record.payload()).value_or(Bytes{});
    text_.clear();
    type.column.kind == Column::Kind::Text ? text_.append_until_nul(as_text(bytes)) : text_.hex_bytes(bytes, " ");
    key_ = bytes.data() == nullptr ? "?" : text_.view();
    count(texts_, key_, tally);
}

std::map<std::string, Tally> ValueCounts::result() {
    std::map<std::string, Tally> values{texts_.begin(), texts_.end()};
    for (const std::unique_ptr<OfType>& type : types_) {
        if (!type) continue;
        auto& [columns, column, numbers] = *type;
        for (const auto& [number, tally] : numbers) {
            text_.clear();
            if (columns && column.target != Column::Target::Nothing) columns->write_target(text_, column, number);
            if (text_.size() == 0)
                column.kind == Column::Kind::Address ? text_.prefixed_hex(number)
                                                     : text_.integer(number, column.field->is_signed);
            values[std::string{text_.view()}].add(tally);
        }
    }
    return values;
}

}  // namespace traceevt
