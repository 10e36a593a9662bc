// Spans through the public library: as a stream, as a table, and as figures.
#include <traceevt/traceevt.hpp>

#include "support/checks.hpp"

namespace traceevt::testing {
namespace {

Trace trace_with_spans() {
    return Trace::open(std::filesystem::path{TESTDATA} / "x86-6.1rt.dat");
}

TEST(ThreadedSpans, TheStreamTheTableAndTheFiguresAgree) {
    const Trace trace = trace_with_spans();
    for (const SpanKind kind : {SpanKind::Wakeup, SpanKind::State, SpanKind::SoftIrq}) {
        std::vector<std::int64_t> streamed;
        Durations all;
        Spans spans = trace.spans(kind, {.threads = 3});
        for (const Span& span : spans) {
            EXPECT_EQ(span.end - span.start, span.duration);
            streamed.push_back(static_cast<std::int64_t>(span.duration));
            all.add(span.duration);
        }
        ASSERT_GT(all.count, 100U);
        const Latencies figures = latency(trace, {}, {.spans = {kind}});
        EXPECT_EQ(std::tie(all.count, all.total, all.most),
                  std::tie(figures.all.count, figures.all.total, figures.all.most));
        EXPECT_EQ(spans.set_aside().unpaired, figures.set_aside.unpaired);

        std::vector<std::int64_t> in_table;
        TableReader reader{trace, {{.rows = TableRequest::Rows::Spans, .spans = {kind}}}, {}, 50};
        while (const std::optional<TableBatch> batch = reader.next()) {
            EXPECT_LE(batch->rows, 50U);
            std::ranges::copy((*batch)["duration"].integers<std::int64_t>(), std::back_inserter(in_table));
        }
        EXPECT_EQ(in_table, streamed);
    }
}

TEST(Spans, HaveTheFieldsOfBothEvents) {
    const Trace trace = trace_with_spans();
    ValueReader values{trace};
    std::size_t count = 0;
    for (const Span& wait : trace.spans(SpanKind::Wakeup, {.pids = {17}})) {
        EXPECT_EQ(wait.task_name, "rcu_preempt");
        EXPECT_EQ(values.value(wait.start_event, "pid"), FieldValue{std::int64_t{17}});
        EXPECT_EQ(values.value(wait.end_event, "next_comm"), FieldValue{"rcu_preempt"});
        EXPECT_EQ(wait.end_event.timestamp, wait.end);
        ++count;
    }
    EXPECT_GT(count, 0U);
}

TEST(Spans, AreRefusedAtOnceIfTheEventsAreNotThere) {
    EXPECT_TRUE(refuses([] { std::ignore = trace_with_spans().spans(SpanKind::Block); }, "-e block_rq_issue"));
    EXPECT_TRUE(refuses([] { std::ignore = trace_with_spans().spans(SpanKind::Between); }, "two events"));
}

TEST(Timeline, GetsCoarserUntilItFitsItsLimit) {
    constexpr std::uint64_t kSlices = 40;
    Timeline::Row row{Timeline::Place::Nested};
    for (std::uint64_t i = 0; i < kSlices; ++i)
        row.slices.push_back({.start = 1000 * i,
                              .end = 1000 * i + 900,
                              .filled = 900,
                              .longest = 900,
                              .kind = Timeline::Kind::Span,
                              .name = repeated("&", 200)});
    Timeline full{.span = {0, 1000 * kSlices}};
    for (std::int32_t pid = 1; pid <= 64; ++pid) full.lanes.push_back({"task", {}, pid, std::vector(8, row)});
    const std::string svg = to_svg(full);
    EXPECT_LT(svg.size(), 2U << 20);
    EXPECT_TRUE(svg.ends_with("</svg>\n"));
}

}  // namespace
}  // namespace traceevt::testing
