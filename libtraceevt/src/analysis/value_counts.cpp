#include "analysis/value_counts.hpp"

#include <fmt/core.h>

#include <ranges>

#include "base/limits.hpp"
#include "base/strings.hpp"

namespace traceevt {

ValueCounts::ValueCounts(const Plan& plan, Environments& environments, std::string field)
    : plan_(&plan), environments_(&environments), field_(std::move(field)), types_(plan.boots.size()) {
    std::vector<std::string_view> names;
    for (const EventType* type : plan.captures[0]->catalog.event_types()) {
        if (!plan.filters[0].rule(type->id()).can_keep()) continue;
        if (type->find_field(field_) != nullptr) return;
        for (const Field& other : type->fields()) names.emplace_back(other.name);
    }
    throw Error(fmt::format("no selected event has a field '{}'{}", field_, suggestion(field_, names)));
}

ValueCounts::OfType& ValueCounts::of_type(std::uint32_t boot, std::uint16_t id) {
    std::vector<std::unique_ptr<OfType>>& types = types_[boot];
    if (id >= types.size()) types.resize(id + 1U);
    if (types[id]) return *types[id];
    OfType& entry = *(types[id] = std::make_unique<OfType>());
    const EventType* type = plan_->captures[0]->catalog.find(id);
    entry.column.field = type == nullptr ? nullptr : type->find_field(field_);
    if (entry.column.field == nullptr) return entry;
    for (const Column& column : entry.columns.emplace(environments_->of(boot), *type).list()) {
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
    OfType& type = of_type(plan_->lanes[record.lane].boot, record.type);
    const Field* field = type.column.field;
    if (field == nullptr) return;
    if (const std::optional<std::uint64_t> number = field->number(record.payload()))
        return count(type.numbers, *number, tally);
    const Bytes bytes = field->bytes(record.payload()).value_or(Bytes{});
    text_.clear();
    if (type.column.kind == Column::Kind::Text) {
        text_.append_until_nul(as_text(bytes));
    } else if (type.column.kind == Column::Kind::Texts) {
        type.columns->write_texts(text_, type.column, record.payload());
    } else {
        text_.hex_bytes(bytes, " ");
    }
    key_ = bytes.data() == nullptr ? "?" : text_.view();
    count(texts_, key_, tally);
}

std::map<std::string, Tally> ValueCounts::result() {
    std::map<std::string, Tally> values{texts_.begin(), texts_.end()};
    for (const std::unique_ptr<OfType>& type : types_ | std::views::join) {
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
