#include <gtest/gtest.h>
#include <trace-seq.h>

#include <array>
#include <random>
#include <string>

TEST(TraceSeq, GrowsAndCountsWhatItAdds) {
    trace_seq s;
    trace_seq_init(&s);
    const std::string wide(3 * TRACE_SEQ_BUF_SIZE, 'x');
    EXPECT_EQ(trace_seq_puts(&s, "a="), 2);
    EXPECT_EQ(trace_seq_printf(&s, "%d%s", 42, wide.c_str()), 2 + 3 * TRACE_SEQ_BUF_SIZE);
    std::string expected = "a=42" + wide;
    for (int i = 0; i < 5 * TRACE_SEQ_BUF_SIZE; ++i, expected += '!') ASSERT_EQ(trace_seq_putc(&s, '!'), 1);
    trace_seq_terminate(&s);
    EXPECT_EQ(s.buffer, expected);
    trace_seq_reset(&s);
    trace_seq_terminate(&s);
    EXPECT_STREQ(s.buffer, "");
    trace_seq_destroy(&s);
}

TEST(TraceSeq, WritesToAFile) {
    trace_seq s;
    trace_seq_init(&s);
    trace_seq_puts(&s, "100%");
    char written[8] = {};
    FILE* file = fmemopen(written, sizeof written, "w");
    EXPECT_EQ(trace_seq_do_fprintf(&s, file), 4);
    fclose(file);
    EXPECT_STREQ(written, "100%");
    trace_seq_destroy(&s);
}

TEST(TraceSeq, RefusesUseAfterItIsDestroyed) {
    trace_seq s;
    trace_seq_init(&s);
    trace_seq_destroy(&s);
    EXPECT_EQ(trace_seq_puts(&s, "x"), 0);
    EXPECT_EQ(trace_seq_printf(&s, "%d", 1), 0);
    trace_seq_terminate(&s);
    EXPECT_EQ(trace_seq_do_printf(&s), -1);
    EXPECT_EQ(s.state, TRACE_SEQ__BUFFER_POISONED);
}

TEST(TraceSeq, FormatsAsTheCLibraryDoes) {
    std::mt19937_64 random{1};  // NOLINT(cert-msc32-c, cert-msc51-cpp)
    const auto one_of = [&](std::initializer_list<const char*> texts) {
        return texts.begin()[random() % texts.size()];
    };
    trace_seq s;
    trace_seq_init(&s);
    std::string expected;
    const auto add = [&](const std::string& format, auto... arguments) {
        std::array<char, 256> text{};
        const int size = std::snprintf(text.data(), text.size(), format.c_str(), arguments...);
        expected += text.data();
        EXPECT_EQ(trace_seq_printf(&s, format.c_str(), arguments...), size) << format;
    };
    for (int i = 0; i < 3000; ++i) {
        const std::string start = std::string{"<%"} + one_of({"", "", "-", "0", "-0", "+", " "});
        const std::string sized = start + one_of({"", "1", "7", "40"}) + one_of({"", "", "", ".3"});
        const auto number = static_cast<long long>(random()) >> random() % 64;
        add(sized + one_of({"d", "i", "u", "x", "X", "o", "hd"}) + ">", static_cast<int>(number));
        add(sized + one_of({"ld", "lu", "lx"}) + "%%", static_cast<long>(number));
        add(start + one_of({"*lld", "*llu", "*llx"}), static_cast<int>(random() % 61) - 30, number);
        add(sized + "s", one_of({"", "a", "kworker/u16:3"}));
        add("%*.*s", static_cast<int>(random() % 21) - 10, static_cast<int>(random() % 9) - 2, "sched");
    }
    EXPECT_EQ(std::string(s.buffer, s.len), expected);
    trace_seq_destroy(&s);
}
