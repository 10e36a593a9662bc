#include "report/call_depth.hpp"

#include <gtest/gtest.h>

#include <random>

namespace traceevt::testing {
namespace {

TEST(CallDepth, AgreesWithASearchOfTheList) {
    std::mt19937 random{3};
    std::size_t deepest = 0;
    for (const std::uint32_t names : {5U, 300U, 100'000U}) {
        CallDepth depth;
        std::vector<std::uint32_t> list{NameNumbers::kNone};
        CallNames call;
        for (int i = 0; i < 6000; ++i) {
            // Mostly a call from the function before, so that the list grows long.
            if (random() % 400 == 0) call.function = list[random() % list.size()];
            call = {static_cast<std::uint32_t>(random() % names), call.function == 0 ? 1 : call.function};
            auto level = static_cast<std::size_t>(std::ranges::find(list, call.parent) - list.begin());
            if (level == list.size() || level >= CallDepth::kDeepest) {
                level = 0;
                list[0] = call.parent;
            }
            if (call.function != NameNumbers::kNone) {
                list.resize(std::max(list.size(), level + 2));
                list[level + 1] = call.function;
            }
            ASSERT_EQ(depth.level_of(call).level, level) << names << " names, call " << i;
            deepest = std::max(deepest, level);
        }
    }
    EXPECT_GT(deepest, 200U);
}

}  // namespace
}  // namespace traceevt::testing
