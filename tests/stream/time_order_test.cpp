#include <gtest/gtest.h>

#include <random>
#include <ranges>

#include "input/corrections.hpp"
#include "stream/merger.hpp"

namespace traceevt::testing {
namespace {

TEST(ClockCorrections, ScaleWithoutOverflow) {
    EXPECT_EQ((Corrections{.multiplier = 3U << 30, .shift = 32}.apply(1ULL << 62, 0)), 3ULL << 60);
    EXPECT_EQ((Corrections{.ticks_per_second = 3'000'000'000}.apply(9'000'000'000'000'000'003U, 0)),
              3'000'000'000'000'000'001U);
}

TEST(ClockCorrections, ShiftAGuestsTime) {
    Corrections corrections{.guest_samples = {{{1000, 100}, {2000, 200}, {3000, 0}}, {{1000, -50}}, {}}};
    EXPECT_EQ(corrections.apply(1500, 0), 1600U);
    EXPECT_EQ(corrections.apply(2000, 0), 2200U);
    EXPECT_EQ(corrections.apply(1500, 1), 1450U);
    EXPECT_EQ(corrections.apply(1500, 2), 1500U);
    EXPECT_EQ(corrections.apply(1500, 3), 1500U);
    EXPECT_EQ(corrections.apply(1500, std::nullopt), 1500U);
    corrections.interpolate = true;
    EXPECT_EQ(corrections.apply(1500, 0), 1650U);
    EXPECT_EQ(corrections.apply(2000, 0), 2200U);
    // Outside the samples, the nearest line goes on. Division rounds towards zero.
    EXPECT_NEAR(static_cast<double>(corrections.apply(500, 0)), 550, 1);
    EXPECT_NEAR(static_cast<double>(corrections.apply(3500, 0)), 3400, 1);
}

TEST(ClockCorrections, ApplyInOrderAndExplainThemselves) {
    using enum TimeStep::Kind;
    const Corrections corrections{
        .guest_samples = {{{0, 10}}}, .multiplier = 4, .shift = 1, .date = 1000, .offset = -20, .asked_offset = 5};
    std::vector<TimeStep> steps;
    EXPECT_EQ(corrections.apply(100, 0, &steps), 1205U);
    std::vector<std::pair<TimeStep::Kind, std::int64_t>> changes;
    for (const TimeStep& step : steps) changes.emplace_back(step.kind, step.change);
    EXPECT_TRUE(
        (changes ==
         decltype(changes){{GuestShift, 10}, {ToNanoseconds, 110}, {Date, 1000}, {Offset, -20}, {AskedOffset, 5}}));
}

/// Records go in and come out in pieces of random sizes. Gives their notes.
std::vector<std::uint64_t> merged_notes(std::vector<std::span<const Record>> runs, std::mt19937& random) {
    Merger merger{runs.size()};
    std::vector<std::uint64_t> notes;
    while (!merger.is_done()) {
        if (const std::optional<std::size_t> waiting = merger.waiting()) {
            std::span<const Record>& rest = runs[*waiting];
            const std::size_t count = std::min<std::size_t>(rest.size(), 1 + random() % 9);
            merger.supply(rest.first(count));
            rest = rest.subspan(count);
        }
        std::vector<Record> out(1 + random() % 9);
        out.resize(merger.take(out, nullptr));
        for (const Record& record : out) notes.push_back(record.annotation_bytes);
    }
    return notes;
}

TEST(Merge, AgreesWithAStableSort) {
    std::mt19937 random{4};
    for (std::size_t count = 0; count < 70; ++count) {
        std::vector<std::vector<Record>> runs(count);
        // Notes rise from run to run, so sorting by time and note is the stable sort by time.
        std::vector<std::pair<std::uint64_t, std::uint64_t>> all;
        for (std::vector<Record>& run : runs) {
            std::uint64_t time = random() % 8 == 0 ? UINT64_MAX - 5 : 0;
            for (std::size_t left = random() % 30; left > 0; --left) {
                time += std::min<std::uint64_t>(random() % 3, UINT64_MAX - time);
                run.push_back({.time = time, .annotation_bytes = all.size()});
                all.emplace_back(time, all.size());
            }
        }
        std::ranges::sort(all);
        std::vector<std::uint64_t> expected;
        for (const auto& entry : all) expected.push_back(entry.second);
        ASSERT_EQ(merged_notes({runs.begin(), runs.end()}, random), expected) << count << " runs";
    }
}

TEST(Merge, TakesLongStreaksAsItWouldSingleRecords) {
    std::mt19937_64 random{7};
    for (int round = 0; round < 60; ++round) {
        std::vector<std::vector<Record>> runs(static_cast<std::size_t>(1 + random() % 5));
        for (std::vector<Record>& run : runs) {
            // Mostly small steps, some long pauses, and rarely a time that is anywhere.
            for (std::uint64_t time = 0; run.size() < 300;) {
                time += random() % 40 == 0 ? random() % 200 : random() % 2;
                run.push_back({.time = random() % 1000 == 0 ? random() : time});
            }
        }
        Merger merger{runs.size()};
        std::vector<std::size_t> taken(runs.size());
        const auto head = [&](std::size_t run) {
            return std::pair{taken[run] == 300, taken[run] == 300 ? 0 : runs[run][taken[run]].time};
        };
        while (!merger.is_done()) {
            if (const std::optional<std::size_t> run = merger.waiting())
                merger.supply(std::span{runs[*run]}.subspan(taken[*run], taken[*run] == 300 ? 0 : 100));
            std::vector<Record> out(static_cast<std::size_t>(1 + random() % 70));
            std::vector<std::uint16_t> sources(out.size());
            out.resize(merger.take(out, sources.data()));
            for (std::size_t i = 0; i < out.size(); ++i) {
                const std::size_t first = std::ranges::min(std::views::iota(std::size_t{0}, runs.size()), {}, head);
                ASSERT_EQ(sources[i], first);
                ASSERT_EQ(out[i].time, runs[first][taken[first]++].time);
            }
        }
        EXPECT_EQ(taken, std::vector<std::size_t>(runs.size(), 300));
    }
}

TEST(Merge, KeepsTheOrderOfARunWhoseTimeGoesBack) {
    std::mt19937 random{5};
    const std::array<Record, 3> first{
        {{.time = 10, .annotation_bytes = 0}, {.time = 30, .annotation_bytes = 2}, {.time = 5, .annotation_bytes = 3}}};
    const std::array<Record, 2> second{{{.time = 20, .annotation_bytes = 1}, {.time = 40, .annotation_bytes = 4}}};
    EXPECT_EQ(merged_notes({first, second}, random), (std::vector<std::uint64_t>{0, 1, 2, 3, 4}));
}

}  // namespace
}  // namespace traceevt::testing
