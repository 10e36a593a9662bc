#include <gtest/gtest.h>
#include <kbuffer.h>

#include <array>
#include <bit>
#include <cstdint>

namespace {

/// A sub-buffer of a 32-bit kernel in the host's byte order, whose events have one word each.
class KBuffer : public testing::Test {
protected:
    static constexpr std::uint32_t kLost = 1U << 31;
    static constexpr std::uint32_t kCounted = 1U << 30;
    static constexpr bool kLittle = std::endian::native == std::endian::little;
    using Page = std::array<std::uint32_t, 64>;

    KBuffer() { page[kLittle ? 0 : 1] = 1000; }
    ~KBuffer() override { kbuffer_free(reader); }

    std::uint32_t& commit() { return page[2]; }
    std::uint32_t* end() { return &page[3 + (commit() & 0xffff) / 4]; }
    void add(std::uint32_t type, std::uint32_t delta, std::uint32_t word) {
        end()[0] = kLittle ? delta << 5 | type : type << 27 | delta;
        end()[1] = word;
        commit() += 8;
    }
    static std::uint32_t word(void* event) { return event == nullptr ? 0 : *static_cast<std::uint32_t*>(event); }

    Page page{};
    kbuffer* reader = kbuffer_alloc(KBUFFER_LSIZE_4, KBUFFER_ENDIAN_SAME_AS_HOST);
    unsigned long long time = 0;
};

TEST_F(KBuffer, HasNothingBeforeALoad) {
    EXPECT_EQ(kbuffer_read_event(reader, &time), nullptr);
    EXPECT_EQ(kbuffer_next_event(reader, &time), nullptr);
    EXPECT_EQ(kbuffer_subbuffer(reader), nullptr);
    EXPECT_EQ(kbuffer_refresh(reader), -1);
    EXPECT_EQ(kbuffer_load_subbuffer(reader, nullptr), -1);
}

TEST_F(KBuffer, GivesALossToTheFirstEventEvenAfterATimeExtend) {
    add(KBUFFER_TYPE_TIME_EXTEND, 0, 1);
    add(1, 5, 11);
    add(1, 5, 22);
    commit() |= kLost;
    ASSERT_EQ(kbuffer_load_subbuffer(reader, page.data()), 0);
    EXPECT_EQ(kbuffer_missed_events(reader), -1);
    commit() |= kCounted;
    *end() = 7;
    kbuffer_load_subbuffer(reader, page.data());
    EXPECT_EQ(kbuffer_missed_events(reader), 7);
    EXPECT_EQ(kbuffer_timestamp(reader), 1005 + (1U << TS_SHIFT));
    EXPECT_EQ(kbuffer_curr_index(reader), 8);
    kbuffer_next_event(reader, nullptr);
    EXPECT_EQ(kbuffer_missed_events(reader), 0);
}

TEST_F(KBuffer, FindsTheEventAroundAnOffset) {
    for (const std::uint32_t value : {11U, 22U, 33U}) add(1, 5, value);
    kbuffer_load_subbuffer(reader, page.data());
    EXPECT_EQ(word(kbuffer_read_at_offset(reader, 28, &time)), 33U);
    EXPECT_EQ(word(kbuffer_read_at_offset(reader, 23, &time)), 22U);
    EXPECT_EQ(time, 1010U);
    kbuffer* copy = kbuffer_dup(reader);
    EXPECT_EQ(kbuffer_read_at_offset(reader, 36, &time), nullptr);
    EXPECT_EQ(word(kbuffer_next_event(copy, nullptr)), 33U);
    kbuffer_free(copy);
}

TEST_F(KBuffer, RefreshGoesOnWithWhatWasWrittenSince) {
    add(1, 5, 11);
    kbuffer_load_subbuffer(reader, page.data());
    add(1, 5, 22);
    EXPECT_EQ(kbuffer_refresh(reader), 0);
    EXPECT_EQ(word(kbuffer_read_event(reader, nullptr)), 11U);
    EXPECT_EQ(word(kbuffer_next_event(reader, nullptr)), 22U);
    EXPECT_EQ(kbuffer_next_event(reader, nullptr), nullptr);
    add(1, 5, 33);
    kbuffer_refresh(reader);
    EXPECT_EQ(word(kbuffer_read_event(reader, &time)), 33U);
    EXPECT_EQ(time, 1015U);
}

TEST_F(KBuffer, ReadBufferSplitsASubBufferAndKeepsTimesAndLoss) {
    for (const std::uint32_t value : {11U, 22U, 33U}) add(1, 5, value);
    commit() |= kLost | kCounted;
    *end() = 7;
    kbuffer_load_subbuffer(reader, page.data());
    Page first{};
    Page second{};
    EXPECT_EQ(kbuffer_read_buffer(reader, first.data(), 19), -1);
    EXPECT_EQ(kbuffer_read_buffer(reader, first.data(), 32), 16);
    EXPECT_EQ(kbuffer_read_buffer(reader, second.data(), 32), 24);
    EXPECT_EQ(kbuffer_read_buffer(reader, second.data(), 32), 0);

    kbuffer_load_subbuffer(reader, first.data());
    EXPECT_EQ(kbuffer_missed_events(reader), 7);
    EXPECT_EQ(word(kbuffer_next_event(reader, nullptr)), 22U);
    kbuffer_load_subbuffer(reader, second.data());
    EXPECT_EQ(kbuffer_missed_events(reader), 0);
    EXPECT_EQ(word(kbuffer_read_event(reader, &time)), 33U);
    EXPECT_EQ(time, 1015U);
}

TEST_F(KBuffer, StopsAtDamage) {
    add(1, 5, 11);
    add(0, 5, 4000);
    kbuffer_load_subbuffer(reader, page.data());
    EXPECT_EQ(word(kbuffer_read_event(reader, nullptr)), 11U);
    EXPECT_EQ(kbuffer_next_event(reader, nullptr), nullptr);
    commit() = kCounted - 1;
    EXPECT_EQ(kbuffer_load_subbuffer(reader, page.data()), -1);
    EXPECT_EQ(kbuffer_read_event(reader, nullptr), nullptr);
}

}  // namespace
