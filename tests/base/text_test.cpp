#include <cinttypes>
#include <random>

#include "base/time_text.hpp"
#include "support/checks.hpp"

namespace traceevt::testing {
namespace {

TEST(Digits, AgreeWithSnprintf) {
    std::vector<std::uint64_t> values;
    for (std::uint64_t power = 1, i = 0; i < 20; ++i, power *= 10)
        values.insert(values.end(), {power - 1, power, 0 - power});
    for (unsigned bit = 0; bit < 64; ++bit) values.insert(values.end(), {(1ULL << bit) - 1, 1ULL << bit});
    for (std::mt19937_64 random{2}; values.size() < 20000;) values.push_back(random() >> values.size() % 64);
    TextBuffer out;
    unsigned least = 0;
    for (const std::uint64_t value : values) {
        least = least % 8 + 1;
        std::array<char, 100> expected{};
        std::snprintf(expected.data(), expected.size(), "%0*" PRIu64 " %" PRId64 " %0*" PRIx64, least, value,
                      static_cast<std::int64_t>(value), 2 * least, value);
        out.clear();
        out.decimal(value, least);
        out.push(' ');
        out.integer(value, true);
        out.push(' ');
        out.hex(value, 2 * least);
        ASSERT_EQ(out.view(), expected.data());
    }
}

TEST(TextBuffer, CopiesUpToANulAtAnyPlace) {
    for (std::size_t place = 0; place <= 20; ++place) {
        std::string text(20, '\x80');
        text[place] = '\0';
        TextBuffer out;
        out.append_until_nul(text);
        EXPECT_EQ(out.view(), text.substr(0, place));
    }
}

TEST(TimeText, IsExact) {
    using enum TimeUnit;
    EXPECT_EQ(time_text(2'084'000'000'200, Nanoseconds), "2084.000000200");
    EXPECT_EQ(time_text(12, Ticks), "12");
    EXPECT_EQ(duration_text(950, Nanoseconds), "950 ns");
    EXPECT_EQ(duration_text(-1250, Nanoseconds), "-1.250 us");
    EXPECT_EQ(duration_text(3'000'100, Nanoseconds), "3.000100 ms");
    EXPECT_EQ(duration_text(12, Ticks), "12 ticks");
}

TEST(TimeText, IsReadWithUnits) {
    using enum TypedTime::Origin;
    const std::tuple<std::string_view, TypedTime::Origin, std::uint64_t> cases[] = {
        {"2084.2", Zero, 2'084'200'000'000},
        {"+150ms", Start, 150'000'000},
        {"-2s", End, 2'000'000'000},
        {"1.5us", Zero, 1500},
        {"18446744073.709551615", Zero, UINT64_MAX}};
    for (const auto& [text, origin, amount] : cases) {
        const TypedTime time = parse_time(text, TimeUnit::Nanoseconds);
        EXPECT_TRUE(time.origin == origin && time.amount == amount) << text;
    }
    for (const char* text : {"", "+", "abc", "1.2.3", "5 parsecs", "18446744074"}) {
        EXPECT_TRUE(refuses([&] { parse_time(text, TimeUnit::Nanoseconds); }, "is not a time")) << text;
    }
}

}  // namespace
}  // namespace traceevt::testing
