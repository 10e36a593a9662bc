#include "analysis/value_counts.hpp"

#include <fmt/core.h>

#include <ranges>

#include "base/limits.hpp"
#include "base/strings.hpp"
#include "values/list_text.hpp"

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
    if (type != nullptr && type->find_field(field_) != nullptr)
        entry.column = entry.columns.emplace(environments_->of(boot), *type).of_field(field_);
    return entry;
}

template <class Map, class Key>
void ValueCounts::count(Map& map, const Key& key, Tally tally) {
    if (const auto known = map.find(key); known != map.end()) return known->second.add(tally);
    if (distinct_++ < limits::kDistinctKeys) return map[key].add(tally);
    texts_["(others, past the limit)"].add(tally);
}

/// Numbers are counted as they are, and spelt once at the end.
struct ValueCounts::Counter {
    void null() const { text("?"); }
    void number(std::uint64_t value, bool /*is_signed*/) const { address(value); }
    void address(std::uint64_t value) const { counts->count(type->numbers, value, tally); }
    void text(std::string_view value) const {
        counts->key_ = until_nul(value);
        counts->count(counts->texts_, counts->key_, tally);
    }
    void bytes(Bytes value) const {
        counts->text_.clear();
        counts->text_.hex_bytes(value, " ");
        text(counts->text_.view());
    }
    void numbers(Numbers /*values*/, bool /*is_signed*/) const { stored_bytes(); }
    void addresses(Numbers /*frames*/) const { stored_bytes(); }
    void texts(Texts values) const {
        counts->text_.clear();
        write_list(counts->text_, values);
        text(counts->text_.view());
    }

    void stored_bytes() const {
        const std::optional<Bytes> stored = type->column->field->bytes(payload);
        if (!stored) return null();
        bytes(*stored);
    }

    ValueCounts* counts;
    OfType* type;
    Bytes payload;
    Tally tally;
};

void ValueCounts::see(const Record& record, Tally tally) {
    OfType& type = of_type(plan_->lanes[record.lane].boot, record.type);
    if (type.column == nullptr) return;
    type.columns->visit(*type.column, record.payload(), Counter{this, &type, record.payload(), tally});
}

std::map<std::string, Tally> ValueCounts::result() {
    std::map<std::string, Tally> values{texts_.begin(), texts_.end()};
    for (const std::unique_ptr<OfType>& type : types_ | std::views::join) {
        if (!type) continue;
        auto& [columns, column, numbers] = *type;
        for (const auto& [number, tally] : numbers) {
            text_.clear();
            if (column->has_symbols()) text_.append(columns->symbol(*column, number));
            if (column->kind == Column::Kind::Number) text_.integer(number, column->is_signed);
            if (text_.size() == 0) text_.prefixed_hex(number);
            values[std::string{text_.view()}].add(tally);
        }
    }
    return values;
}

}  // namespace traceevt
