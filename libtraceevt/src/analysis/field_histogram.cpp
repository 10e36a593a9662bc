#include "analysis/field_histogram.hpp"

#include <fmt/core.h>

#include "analysis/value_counts.hpp"

namespace traceevt {
namespace {

constexpr std::size_t kMostBins = 32;

FieldHistogram::Number negated(const FieldHistogram::Number& magnitude) {
    return static_cast<std::int64_t>(0 - std::get<std::uint64_t>(magnitude));
}

bool is_one_number(const Column& column) {
    return column.kind == Column::Kind::Number || column.kind == Column::Kind::Address;
}

}  // namespace

FieldDistribution::FieldDistribution(const Plan& plan, Environments& environments, const std::string& field)
    : plan_(&plan), fields_(plan, environments, field), result_{.field = field} {
    const std::vector<const EventType*> types = types_with_field(plan, field);
    if (types.empty()) refuse_field(plan, field);
    const auto is_number = [&](const EventType* type) {
        const Field* own = type->find_field(field);
        return own != nullptr && own->is_number();
    };
    if (std::ranges::none_of(types, is_number))
        throw Error(fmt::format("the field '{}' is no number; --by counts its values", field));
}

void FieldDistribution::see(const Record& record) {
    const Lane& lane = plan_->lanes[record.lane];
    const FieldText* field = fields_.of(lane.boot, record.type);
    if (field == nullptr) return;
    const Column& column = field->column();
    if (!is_one_number(column) || !column.is_in(record.payload())) return;
    const std::uint64_t value = column.slice.read(record.data, lane.capture->catalog.abi().order);
    if (column.is_signed && static_cast<std::int64_t>(value) < 0) {
        negative_.add(0 - value);
        result_.total -= static_cast<double>(0 - value);
    } else {
        others_.add(value);
        result_.total += static_cast<double>(value);
    }
}

void FieldDistribution::Side::add(std::uint64_t value) {
    values.add(value);
    const auto bin = std::ranges::lower_bound(bins, value >> shift, {}, [](const auto& one) { return one.first; });
    if (bin != bins.end() && bin->first == value >> shift) {
        ++bin->second;
        return;
    }
    bins.emplace(bin, value >> shift, 1);
    while (bins.size() > kMostBins) double_the_step();
}

void FieldDistribution::Side::double_the_step() {
    ++shift;
    for (const auto& [bin, count] : std::exchange(bins, {})) {
        if (bins.empty() || bins.back().first != bin / 2) bins.emplace_back(bin / 2, 0);
        bins.back().second += count;
    }
}

std::vector<FieldHistogram::Bucket> FieldDistribution::Side::buckets(bool are_single, bool may_have_equal_steps) {
    constexpr std::size_t kFewestThatShowAShape = 6;
    const std::vector<Latencies::Bucket> decades = values.histogram();
    std::vector<FieldHistogram::Bucket> result;
    if (are_single || bins.empty()) {
        for (const auto& [value, count] : bins) result.push_back({value, value, count});
    } else if (!may_have_equal_steps || decades.size() >= kFewestThatShowAShape) {
        for (const auto& [from, below, count] : decades)
            result.push_back({from, below == UINT64_MAX ? below : below - 1, count});
    } else {
        while (bins.back().first - bins.front().first >= kMostBins) double_the_step();
        for (const auto& [bin, count] : bins) {
            while (result.size() <= bin - bins.front().first) {
                const std::uint64_t from = (bins.front().first + result.size()) << shift;
                result.push_back({from, from + ((std::uint64_t{1} << shift) - 1)});
            }
            result.back().count = count;
        }
    }
    return result;
}

FieldHistogram::Number FieldDistribution::at_rank(std::uint64_t rank) const {
    const std::uint64_t below_zero = negative_.values.durations().count;
    if (rank > below_zero) return others_.values.at_rank(rank - below_zero);
    return negated(negative_.values.at_rank(below_zero + 1 - rank));
}

FieldHistogram FieldDistribution::result() {
    const std::uint64_t count = result_.count = negative_.values.durations().count + others_.values.durations().count;
    if (count == 0) return result_;
    result_.least = at_rank(1);
    result_.p50 = at_rank(nearest_rank(count, 500));
    result_.p99 = at_rank(nearest_rank(count, 990));
    result_.p999 = at_rank(nearest_rank(count, 999));
    result_.most = at_rank(count);

    const bool are_single =
        negative_.shift + others_.shift == 0 && negative_.bins.size() + others_.bins.size() <= kMostBins;
    const bool has_one_sign = negative_.bins.empty() || others_.bins.empty();
    for (const auto& [least, most, own] : negative_.buckets(are_single, has_one_sign)) {
        const std::uint64_t lowest = std::min(std::get<std::uint64_t>(most), std::uint64_t{1} << 63);
        const std::uint64_t highest = std::max<std::uint64_t>(std::get<std::uint64_t>(least), 1);
        result_.buckets.push_back({negated(lowest), negated(highest), own});
    }
    std::ranges::reverse(result_.buckets);
    std::ranges::copy(others_.buckets(are_single, has_one_sign), std::back_inserter(result_.buckets));
    // Addresses beside small numbers would leave dozens of empty bars between them.
    for (const FieldHistogram::Bucket& bucket : std::exchange(result_.buckets, {})) {
        if (bucket.count == 0 && !result_.buckets.empty() && result_.buckets.back().count == 0) {
            result_.buckets.back().most = bucket.most;
        } else {
            result_.buckets.push_back(bucket);
        }
    }
    return result_;
}

}  // namespace traceevt
