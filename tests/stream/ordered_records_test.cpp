#include "input/perf/ordered_records.hpp"

#include <gtest/gtest.h>

#include <random>

namespace traceevt {
namespace {

/// Samples that hold a time and their number in the file, with a round's end after every `round` of them.
PerfFile samples_at(const std::vector<std::uint64_t>& times, std::size_t round) {
    std::string bytes;
    const auto add_header = [&](std::uint32_t type, std::uint16_t size) {
        append_integer(bytes, type, ByteOrder::Little);
        append_integer(bytes, std::uint32_t{size} << 16, ByteOrder::Little);
    };
    for (std::uint64_t i = 0; i < times.size(); ++i) {
        add_header(perf::Sample, 24);
        append_integer(bytes, i, ByteOrder::Little);
        append_integer(bytes, times[static_cast<std::size_t>(i)], ByteOrder::Little);
        if ((i + 1) % round == 0) add_header(perf::FinishedRound, 8);
    }
    const std::size_t size = bytes.size();
    return {.source = memory_source(std::move(bytes), "samples"),
            .data_size = size,
            .events = {{.sample_type = perf::Ip | perf::Time}},
            .starts_alike = true};
}

TEST(OrderedRecords, StayInOrderWhenTheyOverflowTheirMemory) {
    std::mt19937_64 random{1};
    for (const std::size_t round : {std::size_t{700}, std::size_t{1} << 20}) {
        std::vector<std::uint64_t> times;
        std::vector<std::pair<std::uint64_t, std::uint64_t>> expected;
        for (std::uint64_t i = 0; i < 20000; ++i) {
            times.push_back(1 + i / round * 500 + random() % 1000);
            expected.emplace_back(times.back(), i);
        }
        std::ranges::sort(expected);
        const PerfFile file = samples_at(times, round);
        for (const std::size_t memory : {std::size_t{4000}, std::size_t{300000}, limits::kUnorderedSamples}) {
            perf::OrderedRecords records{file, [](const Damage& damage) { ADD_FAILURE() << damage.message(); }, memory};
            std::vector<std::pair<std::uint64_t, std::uint64_t>> given;
            while (const perf::RawRecord* record = records.next())
                given.emplace_back(records.time(), load<std::uint64_t>(record->body.data(), ByteOrder::Little));
            EXPECT_EQ(given, expected) << "rounds of " << round << ", memory " << memory;
        }
    }
}

}  // namespace
}  // namespace traceevt
