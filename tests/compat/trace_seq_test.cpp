#include <gtest/gtest.h>
#include <trace-seq.h>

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
