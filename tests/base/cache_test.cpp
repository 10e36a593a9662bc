#include "base/cache.hpp"

#include <gtest/gtest.h>

#include <random>

namespace traceevt::testing {
namespace {

/// Gives how many of the look-ups were hits.
template <class Value, class Make>
int hits_among_random_keys(Cache<Value>& cache, const Make& value_of) {
    std::mt19937_64 random{1};
    int hits = 0;
    for (int i = 0; i < 20000; ++i) {
        const std::uint64_t key = random() % 500 << 40;
        const auto owner = static_cast<std::uint32_t>(1 + random() % 2);
        const Value* found = cache.find(key, owner);
        hits += found != nullptr ? 1 : 0;
        const Value& value = found != nullptr ? *found : cache.add(value_of(key + owner), key, owner);
        EXPECT_EQ(value, value_of(key + owner));
    }
    return hits;
}

TEST(Cache, KeepsSmallAndLargeValuesAsItGrows) {
    Cache<std::uint64_t> numbers;
    EXPECT_EQ(hits_among_random_keys(numbers, [](std::uint64_t key) { return ~key; }), 19000);
    Cache<std::string> texts;
    EXPECT_EQ(hits_among_random_keys(texts, [](std::uint64_t key) { return std::to_string(key); }), 19000);
}

TEST(Cache, StartsAnewAtItsLimit) {
    Cache<std::string> texts;
    texts.limit_to(128);
    const int hits = hits_among_random_keys(texts, [](std::uint64_t key) { return std::to_string(key); });
    EXPECT_GT(hits, 500);
    EXPECT_LT(hits, 20000 * 128 / 1000);
}

}  // namespace
}  // namespace traceevt::testing
