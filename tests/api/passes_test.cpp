// What every long job shares: progress, cancellation, damage, threads and merged files.
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <mutex>
#include <sstream>
#include <traceevt/traceevt.hpp>

#include "support/checks.hpp"

namespace traceevt::testing {
namespace {

std::filesystem::path recorded(std::string_view name = "x86-7.2-v6.dat") {
    return std::filesystem::path{TESTDATA} / name;
}

std::string contents_of(const std::filesystem::path& path) {
    std::ostringstream bytes;
    bytes << std::ifstream{path}.rdbuf();
    return bytes.str();
}

/// It lacks the end of its last CPU.
Trace shortened_trace() {
    const std::string bytes = contents_of(recorded());
    return Trace::from_bytes(std::as_bytes(std::span{bytes}).first(bytes.size() - 4000));
}

std::optional<Error::Kind> kind_thrown_by(const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.kind();
    }
    return std::nullopt;
}

void discard(std::string_view /*bytes*/) {}

/// A folder that is removed with all that is in it.
struct Scratch {
    Scratch() { std::filesystem::create_directories(path); }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() { std::filesystem::remove_all(path); }

    std::filesystem::path path = ::testing::TempDir() + "traceevt-" + std::to_string(getpid());
};

TEST(RecordBlocks, HoldEachCpusEventsAndThrowDamageThatNobodyTakes) {
    const Trace trace = Trace::open(recorded());
    RecordBlocks blocks{trace, ""};
    ASSERT_EQ(blocks.cpu_count(), trace.cpu_count());
    for (std::uint32_t cpu = 0; cpu < blocks.cpu_count(); ++cpu) {
        std::vector<std::uint64_t> expected;
        for (const Event& event : trace.events({.cpus = {cpu}})) expected.push_back(event.timestamp());
        std::vector<std::uint64_t> times;
        for (std::size_t index = 0; index < blocks.block_count(cpu); ++index) {
            for (const RecordBlock::Record& record : blocks.block(cpu, index)->records)
                times.push_back(record.timestamp);
        }
        EXPECT_EQ(times, expected);
        EXPECT_EQ(blocks.block(cpu, blocks.block_count(cpu)), nullptr);
    }
    EXPECT_THROW(RecordBlocks(trace, "no such instance"), Error);
    const auto read_all = [] {
        RecordBlocks cut{shortened_trace(), ""};
        for (std::size_t index = 0; cut.block(cut.cpu_count() - 1, index);) ++index;
    };
    EXPECT_THROW(read_all(), Error);
}

using AnyJob = std::function<void(const Trace&, const Selection&)>;

std::map<std::string, AnyJob> jobs_with_handlers(const Scratch& scratch) {
    return {
        {"events", [](auto& trace, auto& selection) { std::ignore = std::ranges::distance(trace.events(selection)); }},
        {"batches", [](auto& trace, auto& selection) { trace.for_each_batch(selection, [](const Batch& /*all*/) {}); }},
        {"report", [](auto& trace, auto& selection) { report(trace, selection, {}, discard); }},
        {"dump", [](auto& trace, auto& selection) { dump_subbuffers(trace, selection, DumpFormat::Text, discard); }},
        {"info", [](auto& trace, auto& selection) { std::ignore = info(trace, selection); }},
        {"latency", [](auto& trace, auto& selection) { std::ignore = latency(trace, selection); }},
        {"spans",
         [](auto& trace, auto& selection) {
             std::ranges::for_each(trace.spans(SpanKind::State, selection), [](const Span& /*span*/) {});
         }},
        {"list",
         [](auto& trace, auto& selection) { list_spans(trace, selection, {}, ListFormat::Text, Sink{discard}); }},
        {"tasks", [](auto& trace, auto& selection) { std::ignore = task_times(trace, selection); }},
        {"timeline", [](auto& trace, auto& selection) { std::ignore = timeline(trace, selection); }},
        {"stats", [](auto& trace, auto& selection) { std::ignore = stats(trace, selection); }},
        {"export", [](auto& trace, auto& selection) { export_events(trace, selection, {}, Sink{discard}); }},
        {"cut", [&](auto& trace, auto& selection) { cut(trace, selection, {}, {scratch.path / "part.dat", true}); }},
    };
}

TEST(Jobs, TellTheirProgressUpToTheTotal) {
    const Scratch scratch;
    for (const auto& [name, job] : jobs_with_handlers(scratch)) {
        std::vector<std::pair<std::uint64_t, std::uint64_t>> heard;
        job(Trace::open(recorded()), {.on_progress = [&](auto done, auto total) { heard.emplace_back(done, total); }});
        ASSERT_FALSE(heard.empty()) << name;
        EXPECT_TRUE(std::ranges::is_sorted(heard)) << name;
        EXPECT_GT(heard.back().second, 0U) << name;
        EXPECT_EQ(heard.back().first, heard.back().second) << name;
    }
}

TEST(ThreadedJobs, StopWhenAskedAndLeaveNoFile) {
    const Scratch scratch;
    for (const auto& entry : jobs_with_handlers(scratch)) {
        std::stop_source source;
        const Selection selection{
            .threads = 3, .on_progress = [&](auto... /*bytes*/) { source.request_stop(); }, .stop = source.get_token()};
        EXPECT_EQ(kind_thrown_by([&] { entry.second(Trace::open(recorded()), selection); }), Error::Kind::Cancelled)
            << entry.first;
    }
    EXPECT_TRUE(std::filesystem::is_empty(scratch.path));
}

TEST(Jobs, HandDamageToTheCallerOrThrowItAtTheEnd) {
    const Scratch scratch;
    for (const auto& entry : jobs_with_handlers(scratch)) {
        std::vector<Damage::Kind> heard;
        entry.second(shortened_trace(), {.on_damage = [&](const Damage& damage) { heard.push_back(damage.kind); }});
        EXPECT_NE(std::ranges::count(heard, Damage::Kind::Truncated), 0) << entry.first;
        EXPECT_EQ(kind_thrown_by([&] { entry.second(shortened_trace(), {}); }), Error::Kind::Damage) << entry.first;
    }
    EXPECT_NE(check(shortened_trace()).counts.at("truncated"), 0U);
}

TEST(Jobs, ALoopThatIsLeftCanAskForTheDamageThatItPassed) {
    const Trace trace = shortened_trace();
    const auto count = std::ranges::distance(trace.events({.on_damage = [](const Damage& /*known*/) {}}));
    Events events = trace.events();
    for (std::ptrdiff_t i = 0; i < count; ++i) ASSERT_NE(events.next(), nullptr);
    ASSERT_FALSE(events.damage().empty());
    EXPECT_EQ(events.damage()[0].kind, Damage::Kind::Truncated);
}

TEST(Jobs, ErrorsHaveKinds) {
    const Scratch scratch;
    const Trace trace = Trace::open(recorded());
    const std::string start = contents_of(recorded()).substr(0, 30);
    std::ofstream closed;
    EXPECT_EQ(kind_thrown_by([] { std::ignore = Trace::open(recorded("none.dat")); }), Error::Kind::Input);
    EXPECT_EQ(kind_thrown_by([&] { std::ignore = Trace::from_bytes(std::as_bytes(std::span{start})); }),
              Error::Kind::Truncated);
    EXPECT_EQ(kind_thrown_by([&] { trace.validate({.filters = {"no_such_event"}}); }), Error::Kind::Request);
    EXPECT_EQ(kind_thrown_by([&] { std::ignore = counters(trace); }), Error::Kind::Request);
    EXPECT_EQ(kind_thrown_by([&] { cut(trace, {}, {.version = 5}, {scratch.path / "a.dat"}); }), Error::Kind::Request);
    EXPECT_EQ(kind_thrown_by([&] { cut(trace, {}, {}, {scratch.path / "none/a.dat"}); }), Error::Kind::Output);
    EXPECT_EQ(kind_thrown_by([&] { report(trace, {}, {}, closed); }), Error::Kind::Output);
}

TEST(ThreadedBatches, HoldTheEventsOfAnOrderedPass) {
    using Seen = std::tuple<std::uint64_t, Position, const EventType*, std::string>;
    const auto seen = [](const Event& event) {
        return Seen{event.timestamp(), event.position(), event.type(), event.task_name().value_or("")};
    };
    for (const char* name : {"x86-7.2.dat", "s390x-6.1.dat", "perf-varying-period.data"}) {
        const Trace trace = Trace::open(recorded(name));
        std::vector<Seen> in_order;
        for (const Event& event : trace.events()) in_order.push_back(seen(event));
        std::mutex mutex;
        std::map<std::uint64_t, std::vector<Seen>> batches;
        trace.for_each_batch({.threads = 4}, [&](const Batch& batch) {
            const std::scoped_lock lock{mutex};
            std::ranges::transform(batch.events, std::back_inserter(batches[batch.number]), seen);
        });
        std::vector<Seen> joined;
        for (const auto& entry : batches) joined.insert(joined.end(), entry.second.begin(), entry.second.end());
        EXPECT_FALSE(joined.empty());
        EXPECT_EQ(joined, in_order) << name;
    }
}

TEST(MergedFiles, DeliverEachFilesEventsByTimeWithPositionsThatLeadBack) {
    const Trace trace =
        Trace::open_merged({{recorded()}, {recorded("perf-varying-period.data")}, {recorded("s390x-6.1.dat")}});
    const std::vector<Trace> files = trace.files();
    std::vector<std::ptrdiff_t> counts(files.size());
    std::uint64_t latest = 0;
    for (const Event& event : trace.events()) {
        ASSERT_LE(std::exchange(latest, event.timestamp()), event.timestamp());
        ASSERT_EQ(event.type(), files[event.file()].catalog().type_of(event.payload()));
        if (counts[event.file()]++ % 200 != 0) continue;
        Events again = trace.event_at(event.position());
        const Event* same = again.next();
        EXPECT_EQ(std::pair(same->file(), same->timestamp()), std::pair(event.file(), event.timestamp()));
    }
    for (std::size_t i = 0; i < files.size(); ++i) EXPECT_EQ(counts[i], std::ranges::distance(files[i].events()));
    EXPECT_EQ(kind_thrown_by([&] { std::ignore = stats(trace); }), Error::Kind::Request);
}

TEST(LivePages, AreReadOnceAndRefusedByJobsThatNeedMore) {
    const Explanation first = Trace::open(recorded()).explain(0).value_or(Explanation{});
    const std::string page = contents_of(recorded()).substr(static_cast<std::size_t>(first.file_offset), 4096);
    std::array<int, 2> ends{};
    ASSERT_EQ(pipe(ends.data()), 0);
    Sink::to_descriptor(ends[1], "pipe")(page);
    const Trace trace =
        Trace::open("/dev/fd/" + std::to_string(ends[0]), {.page_size = 4096, .long_size = 8, .live = true});
    EXPECT_EQ(kind_thrown_by([&] { std::ignore = stats(trace); }), Error::Kind::Request);
    Events events = trace.events();
    // The pipe is still open.
    EXPECT_EQ(events.next()->timestamp(), first.timestamp);
    EXPECT_EQ(kind_thrown_by([&] { std::ignore = trace.events(); }), Error::Kind::Request);
    std::ranges::for_each(ends, close);
}

TEST(Results, AgreeWithTheEvents) {
    const Scratch scratch;
    const Trace trace = Trace::open(recorded());
    const Selection selection{.filters = {"sched_switch"}, .cpus = {1, 2}};
    const auto count = static_cast<std::uint64_t>(std::ranges::distance(trace.events(selection)));
    ASSERT_GT(count, 0U);
    EXPECT_EQ(info(trace, selection).total.events, count);
    EXPECT_EQ(check(trace, selection).events, count);
    EXPECT_EQ(stats(trace, selection).types.at(0).tally.count, count);
    EXPECT_EQ(formats(trace, selection).entries.at(0).type, &trace.event_type("sched_switch"));
    cut(trace, selection, {.version = 6}, {scratch.path / "part.dat"});
    std::ostringstream whole;
    std::ostringstream part;
    report(trace, selection, {}, whole);
    report(Trace::open(scratch.path / "part.dat"), {}, {}, part);
    EXPECT_EQ(whole.str(), part.str());
    EXPECT_EQ(std::ranges::count(whole.str(), '\n'), static_cast<std::ptrdiff_t>(count + 1));
    export_events(trace, selection, {}, OutputFile{scratch.path / "rows.csv"});
    EXPECT_EQ(std::ranges::count(contents_of(scratch.path / "rows.csv"), '\r'), static_cast<std::ptrdiff_t>(count + 1));
}

TEST(Results, OutliveTheirTrace) {
    const Stats counted = stats(Trace::open(recorded()));
    EXPECT_NE(to_text(counted).find("sched/sched_switch"), std::string::npos);
    const Latencies waits = latency(Trace::open(recorded()), {}, {.top = 1});
    EXPECT_EQ(waits.worst.at(0).end - waits.worst.at(0).start, waits.all.most);
    const CounterSum sum = counters(Trace::open(recorded("perf-stat-multiplexed.data"))).events.at(0).total;
    EXPECT_TRUE(sum.was_read);
    EXPECT_GE(sum.scaled, sum.value);
}

TEST(Version, IsThatOfTheBuild) {
    EXPECT_EQ(version(), PROJECT_VERSION);
}

}  // namespace
}  // namespace traceevt::testing
