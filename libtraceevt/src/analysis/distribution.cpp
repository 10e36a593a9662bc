#include "analysis/distribution.hpp"

#include <algorithm>
#include <bit>

namespace traceevt {
namespace {

constexpr std::size_t kMostExactValues = 1U << 20;
constexpr unsigned kPrecisionBits = 10;

constexpr auto kBucketBounds = [] {
    std::array<std::uint64_t, 59> bounds{0, 1, 2, 5};
    for (std::size_t i = 4; i < bounds.size(); ++i) bounds[i] = bounds[i - 3] * 10;
    return bounds;
}();

/// By the number of bits, the bucket of the smallest such value. The others are in that or the next.
constexpr auto kFirstBuckets = [] {
    std::array<std::uint8_t, 65> first{};
    for (std::size_t bits = 1; bits < first.size(); ++bits) {
        const auto* after = std::ranges::upper_bound(kBucketBounds, std::uint64_t{1} << (bits - 1));
        first[bits] = static_cast<std::uint8_t>(after - kBucketBounds.begin() - 1);
    }
    return first;
}();

std::size_t coarse_index(std::uint64_t value) {
    const std::size_t index = kFirstBuckets[static_cast<std::size_t>(std::bit_width(value))];
    return index + (index + 1 < kBucketBounds.size() && value >= kBucketBounds[index + 1] ? 1 : 0);
}

/// Like a floating-point number: the exponent, then the top bits.
std::size_t fine_index(std::uint64_t value) {
    const auto shift = static_cast<unsigned>(std::bit_width(value >> (kPrecisionBits + 1)));
    return (std::size_t{shift} << kPrecisionBits) + static_cast<std::size_t>(value >> shift);
}

std::uint64_t fine_value(std::size_t index) {
    const std::size_t shift = std::max<std::size_t>(index >> kPrecisionBits, 1) - 1;
    return ((index - (shift << kPrecisionBits)) << shift) + (std::uint64_t{1} << shift) / 2;
}

}  // namespace

void Distribution::add(std::uint64_t value) {
    all_.add(value);
    ++coarse_[coarse_index(value)];
    if (all_.count <= kMostExactValues) return values_.push_back(value);
    if (fine_.empty()) {
        fine_.resize(fine_index(UINT64_MAX) + 1);
        for (const std::uint64_t kept : values_) ++fine_[fine_index(kept)];
        values_ = std::vector<std::uint64_t>{};
    }
    ++fine_[fine_index(value)];
}

std::uint64_t Distribution::at_rank(std::uint64_t rank) const {
    if (rank <= 1) return all_.least;
    if (rank >= all_.count) return all_.most;
    if (fine_.empty()) {
        const auto wanted = values_.begin() + static_cast<std::ptrdiff_t>(rank - 1);
        std::ranges::nth_element(values_, wanted);
        return *wanted;
    }
    std::size_t index = 0;
    for (std::uint64_t seen = fine_[0]; seen < rank;) seen += fine_[++index];
    return std::clamp(fine_value(index), all_.least, all_.most);
}

std::vector<Latencies::Bucket> Distribution::histogram() const {
    std::vector<Latencies::Bucket> buckets;
    for (std::size_t i = 0; i < kBucketBounds.size(); ++i) {
        const std::uint64_t below = i + 1 < kBucketBounds.size() ? kBucketBounds[i + 1] : UINT64_MAX;
        const bool reached = below > all_.least || coarse_[i] != 0;
        if (all_.count != 0 && reached && kBucketBounds[i] <= all_.most)
            buckets.push_back({kBucketBounds[i], below, coarse_[i]});
    }
    return buckets;
}

}  // namespace traceevt
