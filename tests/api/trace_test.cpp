#include <random>
#include <thread>
#include <traceevt/traceevt.hpp>

#include "schema/header_page.hpp"
#include "support/checks.hpp"
#include "support/page_builder.hpp"

namespace traceevt::testing {
namespace {

constexpr kbuf::Layout kTickLayout{.size = PageBuilder::kSize};
constexpr std::array kRecordings{"x86-7.2.dat", "x86-7.2-v6.dat", "x86-7.2-padding.dat", "s390x-6.1.dat",
                                 "arm32-6.12.dat"};

Trace recording(std::string_view name) {
    return Trace::open(std::filesystem::path{TESTDATA} / name);
}

/// A version 6 file with these pages for each CPU, and two types that have one field, `value`.
std::string tick_file(const std::vector<std::string>& cpus) {
    std::string file{"\x17\x08\x44tracing6\0\0\x08", 14};
    const auto number = [&](std::uint64_t value, std::size_t size) {
        put(file, file.size(), value, size, ByteOrder::Little);
    };
    const auto word = [&](std::string_view text) { file.append(text).push_back('\0'); };
    const auto sized = [&](std::string_view text, std::size_t size) { number(text.size(), size), file += text; };
    number(PageBuilder::kSize, 4);
    word("header_page"), sized(header_page_text(kTickLayout), 8);
    word("header_event"), sized("", 8);
    number(0, 4), number(1, 4), word("test"), number(2, 4);
    sized(format_text("tick", 1, field_line("int value", 8, 4, true), R"("value=%d", REC->value)"), 8);
    sized(format_text("tock", 2, field_line("int value", 8, 4, true), R"("value=%d", REC->value)"), 8);
    sized("", 4), sized("", 4), sized("42 my task\n", 8);
    number(cpus.size(), 4), word("flyrecord");
    std::size_t offset = PageBuilder::kSize;
    for (const std::string& pages : cpus) number(offset, 8), number(pages.size(), 8), offset += pages.size();
    file.resize(PageBuilder::kSize);
    for (const std::string& pages : cpus) file += pages;
    return file;
}

std::string tick(int value, unsigned id = 1, std::int32_t pid = 42) {
    std::string record = common_fields(kLittle64, id, pid);
    append_integer(record, value, ByteOrder::Little);
    return record;
}

PageBuilder page_at(std::uint64_t base) {
    return PageBuilder{kTickLayout, base};
}

/// Values 1 to 5 at times 100 to 500, odd ones on CPU 0. Seven events were lost before the last.
std::string five_ticks() {
    return tick_file({page_at(100).data(0, tick(1)).data(200, tick(3, 2)).page() +
                          page_at(500).data(0, tick(5)).page(PageBuilder::kLost | PageBuilder::kCounted, 7),
                      page_at(150).data(50, tick(2, 1, 43)).extend(150).data(50, tick(4)).page()});
}

std::string values_of(Events events) {
    std::string values;
    for (const Event& event : events) {
        values += event.is_loss() ? fmt::format("(lost {})", event.lost_count().value_or(0))
                                  : std::to_string(event[event.type()->field<int>("value")]);
    }
    return values;
}

TEST(Api, DeliversEventsInTimeOrder) {
    const Trace trace = Trace::from_bytes(as_bytes(five_ticks()));
    Printer printer{trace.catalog()};
    std::string lines;
    for (const Event& event : trace.events()) {
        lines += fmt::format("{} {} {}-{} {} {}\n", event.timestamp(), event.cpu().value(),
                             event.task_name().value_or("?"), event.pid(), event.type()->name(), printer.text(event));
    }
    EXPECT_EQ(lines,
              "100 0 my task-42 tick value=1\n200 1 ?-43 tick value=2\n300 0 my task-42 tock value=3\n"
              "400 1 my task-42 tick value=4\n500 0 my task-42 tick value=5\n");
    EXPECT_EQ(trace.cpu_count(), 2U);
    EXPECT_EQ(trace.instances(), std::vector<std::string>{""});
    EXPECT_EQ(trace.time_span().value().second, 500U);
    EXPECT_EQ(trace.parse_time("+50ns"), 150U);
    EXPECT_EQ(trace.parse_time("-50ns"), 450U);
}

TEST(Api, Selects) {
    const Trace trace = Trace::from_bytes(as_bytes(five_ticks()));
    const auto values = [&](const Selection& selection) { return values_of(trace.events(selection)); };
    EXPECT_EQ(values({.types = {&trace.event_type("tock")}}), "3");
    EXPECT_EQ(values({.filters = {"tick: value > 1"}}), "245");
    EXPECT_EQ(values({.excluded = {"tick: value > 1"}}), "13");
    EXPECT_EQ(values({.pids = {43}}), "2");
    EXPECT_EQ(values({.task_names = {"my task"}}), "1345");
    EXPECT_EQ(values({.cpus = {1}}), "24");
    EXPECT_EQ(values({.instance = ""}), "12345");
    EXPECT_EQ(values({.from = 200, .to = 400}), "234");
    EXPECT_EQ(values({.from = 501}), "");
    EXPECT_EQ(values({.filters = {"tick"}, .cpus = {0}, .from = 101}), "5");
    EXPECT_EQ(values({.losses = true}), "1234(lost 7)5");
    EXPECT_TRUE(refuses([&] { values({.filters = {"tick: valeu == 1"}}); }, "'value'"));
    EXPECT_TRUE(refuses([&] { values({.cpus = {2}}); }, "CPU"));
    EXPECT_TRUE(refuses([&] { values({.instance = "nowhere"}); }, "nowhere"));
}

TEST(Api, FindsTypesAndGuardsTheirFields) {
    const Trace trace = Trace::from_bytes(as_bytes(five_ticks()));
    for (const char* name : {"tock", "test/tock", "test:tock"}) EXPECT_EQ(trace.event_type(name).id(), 2) << name;
    EXPECT_TRUE(refuses([&] { std::ignore = trace.event_type("test"); }, "more than one"));
    EXPECT_TRUE(refuses([&] { std::ignore = trace.event_type("test", "tickk"); }, "'tick'"));
    EXPECT_TRUE(
        refuses([&] { std::ignore = (*trace.events().next())[trace.event_type("tock").field<int>("value")]; }, "tock"));
}

TEST(Api, APassOutlivesItsTraceAndCanBeResumed) {
    Events events = Trace::from_bytes(as_bytes(five_ticks()), {.time_offset = -100}).events();
    EXPECT_EQ(events.begin()->timestamp(), 0U);
    EXPECT_EQ(values_of(std::move(events)), "2345");
}

TEST(Api, ExplainsATime) {
    const Explanation explanation = Trace::from_bytes(as_bytes(five_ticks())).explain(390).value();
    std::string steps;
    for (const TimeStep& step : explanation.steps) steps += fmt::format("{} ", step.time);
    EXPECT_EQ(steps, "150 200 350 400 ");
    EXPECT_EQ(explanation.cpu.value(), 1U);
}

TEST(Api, DeliversWhatIsIntactAndThenTellsOfDamage) {
    const std::string file =
        tick_file({page_at(100).data(0, tick(1)).page() + page_at(200).data(0, tick(2)).page(5000) +
                   page_at(300).data(0, tick(3)).page()});
    const Trace trace = Trace::from_bytes(as_bytes(file));
    std::vector<Damage> damage;
    EXPECT_EQ(values_of(trace.events({.on_damage = [&](const Damage& found) { damage.push_back(found); }})), "13");
    ASSERT_EQ(damage.size(), 1U);
    EXPECT_EQ(name(damage[0].kind), "bad_page");
    EXPECT_EQ(damage[0].offset.value(), 2 * PageBuilder::kSize);

    Events events = trace.events();
    EXPECT_EQ(events.next()->timestamp(), 100U);
    EXPECT_EQ(events.next()->timestamp(), 300U);
    EXPECT_TRUE(refuses([&] { events.next(); }, "commit word"));
}

TEST(Api, NeverCutsSilently) {
    const std::string file = five_ticks();
    for (std::size_t size = 0; size < file.size(); size += 97) {
        EXPECT_TRUE(refuses([&] { values_of(Trace::from_bytes(as_bytes(file).first(size)).events()); }, "")) << size;
    }
    EXPECT_TRUE(refuses([] { recording("missing.dat"); }, "missing.dat"));
}

struct Seen {
    std::uint64_t time;
    Position position;
    std::string text;

    bool operator==(const Seen&) const = default;
};

std::vector<Seen> seen_in(const Trace& trace, Events events) {
    Printer printer{trace.catalog()};
    std::vector<Seen> seen;
    for (const Event& event : events)
        seen.push_back({event.timestamp(), event.position(), std::string{printer.text(event)}});
    return seen;
}

TEST(Api, WindowsAndPositionsAgreeWithAWholePass) {
    std::mt19937 random{6};
    for (const char* name : kRecordings) {
        const Trace trace = recording(name);
        const std::vector<Seen> all = seen_in(trace, trace.events());
        ASSERT_GT(all.size(), 100U) << name;
        for (int round = 0; round < 10; ++round) {
            const Seen& first = all[random() % all.size()];
            const std::uint64_t last = std::max(first.time, all[random() % all.size()].time);
            std::vector<Seen> window = all;
            std::erase_if(window, [&](const Seen& seen) { return seen.time < first.time || seen.time > last; });
            EXPECT_TRUE(seen_in(trace, trace.events({.from = first.time, .to = last})) == window) << name;
            EXPECT_TRUE(seen_in(trace, trace.event_at(first.position)) == std::vector{first}) << name;
            EXPECT_EQ(trace.explain(first.time).value().steps.back().time, first.time) << name;
        }
        EXPECT_TRUE(refuses([&] { std::ignore = trace.event_at({.block = 1, .offset = 1}); }, "no event")) << name;
    }
}

TEST(Printers, HaveStyles) {
    EXPECT_EQ(printed(R"("a is %d\n", REC->a)", kLittle64, Style::Format), "a is 10");
    EXPECT_TRUE(printed(R"("a is %d", REC->a)", kLittle64, Style::Fields).starts_with(" a=10 n=-8 "));
    const Catalog catalog = sample_catalog(kLittle64);
    EXPECT_EQ(Printer{catalog}.text(as_bytes(tick(1))), "?");
    EXPECT_EQ(Printer{catalog}.text(Bytes{}), "?");
}

TEST(Printers, TakeHelpersResolversAndPrinters) {
    const Catalog catalog = sample_catalog(kLittle64, with_rec(R"("%d %s %ps", twice($a), quoted($name), $ip)"));
    const EventType& type = catalog.event_type("test", "sample");
    const std::string record = sample_record(kLittle64);
    Printer printer{catalog};
    const auto text = [&] { return std::string{printer.text(as_bytes(record))}; };
    EXPECT_EQ(printer.gaps(type).size(), 2U);

    printer.add_number_helper("twice", [](std::span<const Argument> given) { return 2 * given[0].number; });
    printer.add_text_helper("quoted", [](std::span<const Argument> /*given*/) { return std::nullopt; });
    EXPECT_EQ(text(), "20 ?(\"bash\") alpha");
    EXPECT_TRUE(printer.gaps(type).empty());
    printer.add_text_helper("quoted", [](std::span<const Argument> given) {
        return fmt::format("'{}'", until_nul(as_text(given[0].bytes)));
    });
    printer.set_symbol_resolver([](std::uint64_t address) { return Symbol{.name = "mine", .address = address}; });
    EXPECT_EQ(text(), "20 'bash' mine");

    std::optional<std::string> own = "own text";
    printer.set_event_printer(type, [&](const EventType& /*type*/, Bytes /*payload*/) { return own; });
    EXPECT_EQ(text(), "own text");
    own.reset();
    EXPECT_EQ(text(), "20 'bash' mine");
}

TEST(ThreadedApi, ATraceIsSharedFromItsFirstUse) {
    for (const char* name : kRecordings) {
        const Trace trace = recording(name);
        std::array<std::vector<Seen>, 4> results;
        {
            std::vector<std::jthread> threads;
            for (std::vector<Seen>& result : results)
                threads.emplace_back([&] { result = seen_in(trace, trace.events()); });
        }
        const std::vector<Seen> alone = seen_in(trace, trace.events());
        for (const std::vector<Seen>& result : results) EXPECT_TRUE(result == alone) << name;
    }
}

/// Large enough for the library to find several threads worth starting.
Trace many_ticks() {
    std::vector<std::string> cpus(4);
    std::mt19937 random{7};
    for (std::string& pages : cpus) {
        for (std::uint64_t number = 0; number < 400; ++number) {
            PageBuilder page = page_at(1000 * number);
            for (int i = 0; i < 20; ++i) page.data(random() % 50, tick(static_cast<int>(random() % 10)));
            pages += page.page(number % 50 == 49 ? PageBuilder::kLost : 0);
        }
    }
    return Trace::from_bytes(as_bytes(tick_file(cpus)));
}

TEST(ThreadedApi, EventsAreTheSameForAnyThreads) {
    const Trace trace = many_ticks();
    const std::string alone = values_of(trace.events({.losses = true}));
    EXPECT_EQ(alone.size(), 32000 + 32 * std::string_view{"(lost 0)"}.size());
    for (const unsigned threads : {0U, 2U, 7U}) {
        EXPECT_TRUE(values_of(trace.events({.losses = true, .threads = threads})) == alone) << threads;
        EXPECT_NE(trace.events({.threads = threads}).next(),
                  nullptr);  // A pass that is left early must end its threads.
    }
}

}  // namespace
}  // namespace traceevt::testing
