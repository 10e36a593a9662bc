#include <kbuf/subbuffer.hpp>
#include <random>

#include "support/checks.hpp"
#include "support/page_builder.hpp"

namespace traceevt::testing {
namespace {

using kbuf::Fault;

class Page : public ::testing::TestWithParam<Abi> {
protected:
    /// Each raw record as `kind:length@time`, then the fault.
    [[nodiscard]] std::string walked(std::string_view bytes) const {
        const kbuf::SubBuffer page{as_bytes(bytes), layout};
        std::string text;
        for (const kbuf::Record& record : page.raw()) {
            text += fmt::format("{}:{}@{} ", name(record.kind()), record.length(), record.timestamp());
        }
        return text + ending(page.fault());
    }
    static std::string ending(Fault fault) { return std::string{fault == Fault::None ? "end" : describe(fault)}; }
    [[nodiscard]] PageBuilder build(std::uint64_t base = 1000) const { return PageBuilder{layout, base}; }

    kbuf::Layout layout{.order = GetParam().order, .long_size = GetParam().long_size};
    std::size_t header = 8U + GetParam().long_size;
};

INSTANTIATE_TEST_SUITE_P(Abis, Page, ::testing::ValuesIn(kAllAbis), [](const auto& test) {
    return fmt::format("{}{}", test.param.order == ByteOrder::Big ? "big" : "little", 8 * test.param.long_size);
});

TEST_P(Page, MayBeEmpty) {
    EXPECT_EQ(walked(build().page()), "end");
}

TEST_P(Page, HasShortAndLongRecords) {
    EXPECT_EQ(walked(build().data(0, "abcd").data(5, std::string(112, 'x')).data(7, std::string(116, 'x')).page()),
              "data:8@1000 data:116@1005 data:124@1012 end");
}

TEST_P(Page, GivesViewsIntoTheBytes) {
    const std::string bytes = build().extend(1 << 27).data((1 << 27) - 1, "abcdefgh").page();
    const kbuf::SubBuffer page{as_bytes(bytes), layout};
    const kbuf::Record record = *page.begin();
    EXPECT_EQ(page.base_timestamp(), 1000U);
    EXPECT_EQ(page.used(), 20U);
    EXPECT_EQ(record.offset(), header + 8);
    EXPECT_EQ(record.type(), 2);
    EXPECT_EQ(record.payload().data(), &as_bytes(bytes)[header + 12]);
    EXPECT_EQ(as_text(record.payload()), "abcdefgh");
    EXPECT_EQ(page.delta_at(&as_bytes(bytes)[header + 8]), (1U << 27) - 1);
    EXPECT_FALSE(page.delta_at(&as_bytes(bytes)[header - 1]));
    EXPECT_FALSE(page.delta_at(&as_bytes(bytes)[header + 17]));
}

TEST_P(Page, ExtendAddsAndStampReplaces) {
    EXPECT_EQ(walked(build().extend(5'000'000'000).data(1, "abcd").stamp(900).data(2, "abcd").page()),
              "time_extend:8@5000001000 data:8@5000001001 time_stamp:8@900 data:8@902 end");
}

TEST_P(Page, StampGetsItsTopBitsBack) {
    constexpr std::uint64_t kWrap = 1ULL << 59;
    // Forwards, a little backwards, and across a wrap of the low 59 bits.
    for (const auto& [base, time] : {std::pair{3 * kWrap + 10, 3 * kWrap + 50},
                                     {3 * kWrap + 50, 3 * kWrap + 10},
                                     {4 * kWrap - 5, 4 * kWrap + 5}}) {
        EXPECT_EQ(walked(build(base).stamp(time % kWrap).page()), fmt::format("time_stamp:8@{} end", time));
    }
}

TEST_P(Page, DiscardedDeltaCountsUnlessItIsOne) {
    EXPECT_EQ(walked(build().discarded(1, 16).discarded(30, 8).data(4, "abcd").page()),
              "padding:16@1000 padding:8@1030 data:8@1034 end");
}

TEST_P(Page, PaddingMayFillTheRest) {
    EXPECT_EQ(walked(build().header(29, 0).data(4, "abcd").page()), "padding:12@1000 end");
    EXPECT_EQ(walked(build().header(29, 1).word(4000).word(0).page()), "padding:12@1000 end");
}

TEST_P(Page, MayBeFullAndOfAnySize) {
    for (const std::uint32_t size : {256U, 4096U, 65536U}) {
        layout.size = size;
        EXPECT_EQ(walked(build().data(1, std::string(size - header - 8, 'x')).page()),
                  fmt::format("data:{}@1001 end", size - header));
    }
}

TEST_P(Page, RecordsMayStartAtAnAlignedOffset) {
    layout.data_offset = 16;
    EXPECT_EQ(walked(build().data(1, "abcd").page()), "data:8@1001 end");
}

TEST_P(Page, TellsOfLostEvents) {
    const auto loss = [&](std::uint64_t flags) {
        const std::string bytes = build().data(1, "abcd").page(flags, 77);
        const kbuf::SubBuffer page{as_bytes(bytes), layout};
        EXPECT_EQ(walked(bytes), "data:8@1001 end");
        return page.lost_events() ? std::to_string(page.lost_count().value_or(0)) : "none";
    };
    EXPECT_EQ(loss(0), "none");
    EXPECT_EQ(loss(PageBuilder::kLost), "0");
    EXPECT_EQ(loss(PageBuilder::kLost | PageBuilder::kCounted), "77");
    EXPECT_EQ(loss(0xffffffff80000000 | PageBuilder::kCounted), "77");  // The kernel's flag is a negative int.
}

TEST_P(Page, OldFormat) {
    layout.old_format = true;
    PageBuilder page = build();
    page.data(1, "abcd").data(2, std::string(28, 'x')).data(3, std::string(32, 'x')).extend(1 << 28);
    page.old_header(0, 1, 10).word(0).old_header(0, 0, 0).word(0);
    EXPECT_EQ(
        walked(page.page()),
        "data:8@1001 data:32@1003 data:40@1006 time_extend:8@268436462 padding:8@268436472 padding:8@268436472 end");
}

TEST_P(Page, DamageCostsOnlyWhatFollows) {
    const auto first = [&] { return build().data(1, "abcd"); };
    const std::pair<std::string, Fault> cases[] = {
        {first().header(3, 1).word(0).page(), Fault::RecordPastEnd},
        {first().header(0, 1).page(), Fault::RecordPastEnd},
        {first().header(0, 1).word(0xfffffffc).page(), Fault::RecordPastEnd},
        {first().header(30, 1).page(), Fault::RecordPastEnd},
        {first().page(2), Fault::RecordPastEnd},
        {first().header(0, 1).word(0).page(), Fault::BadLength},
        {first().header(0, 1).word(6).word(0).page(), Fault::BadLength},
        {first().header(29, 1).word(0).word(0).page(), Fault::BadLength},
        {first().data(1, "efgh").page().substr(0, header + 14), Fault::Truncated},
        {first().page(PageBuilder::kLost | PageBuilder::kCounted).substr(0, header + 10), Fault::LostCountOutside},
    };
    layout.size = PageBuilder::kSize;
    for (const auto& [bytes, fault] : cases) EXPECT_EQ(walked(bytes), "data:8@1001 " + ending(fault));
    EXPECT_EQ(walked(first().page(PageBuilder::kSize)), ending(Fault::UsedTooLarge));
    EXPECT_EQ(walked(first().page().substr(0, header - 1)), ending(Fault::ShortHeader));
    EXPECT_EQ(walked({}), ending(Fault::ShortHeader));
}

TEST_P(Page, RandomRecordsComeBack) {
    using Events = std::vector<std::pair<std::uint64_t, std::string>>;
    std::mt19937_64 random{1};
    for (int round = 0; round < 200; ++round) {
        layout.old_format = round % 4 == 0;
        std::uint64_t time = random() >> 1;
        PageBuilder page = build(time);
        Events written;
        while (page.used() < 3800) {
            const std::uint64_t kind = random() % 8;
            const std::uint64_t delta = 2 + random() % (kind < 2 ? 1ULL << 40 : (1ULL << 27) - 2);
            time += delta;
            if (kind < 2) {
                if (kind == 0 || layout.old_format) {
                    page.extend(delta);
                } else {
                    page.stamp(time % (1ULL << 59));
                }
            } else if (kind == 2) {
                page.discarded(delta, 8 + 4 * static_cast<std::size_t>(random() % 10));
            } else {
                written.emplace_back(
                    time, std::string(4 + 4 * static_cast<std::size_t>(random() % 50), static_cast<char>(delta)));
                page.data(delta, written.back().second);
            }
        }
        const std::string bytes = page.page();
        Events read;
        for (const kbuf::Record& record : kbuf::SubBuffer{as_bytes(bytes), layout}) {
            read.emplace_back(record.timestamp(), as_text(record.payload()));
        }
        ASSERT_TRUE(read == written) << "round " << round;
    }
}

}  // namespace
}  // namespace traceevt::testing
