#include <traceevt/traceevt.hpp>

#include "support/checks.hpp"

namespace traceevt::testing {
namespace {

using Rows = TableRequest::Rows;

std::filesystem::path table_input(std::string_view name) {
    return std::filesystem::path{TESTDATA} / name;
}

std::vector<TableBatch> all_batches(TableReader reader) {
    std::vector<TableBatch> batches;
    while (std::optional<TableBatch> batch = reader.next()) batches.push_back(std::move(*batch));
    return batches;
}

TEST(Tables, ColumnsAgreeWithTypedFieldsOnEveryMachine) {
    for (const char* name : {"x86-7.2.dat", "s390x-6.1.dat", "arm32-6.12.dat"}) {
        const Trace trace = Trace::open(table_input(name));
        const EventType& type = trace.event_type("sched_switch");
        using Row = std::tuple<std::uint64_t, std::int32_t, std::string>;
        std::vector<Row> expected;
        for (const Event& event : trace.events({.types = {&type}}))
            expected.emplace_back(event.timestamp(), event[type.field<std::int32_t>("next_pid")],
                                  event[type.field<std::string_view>("next_comm")]);
        std::vector<Row> found;
        for (const TableBatch& batch : all_batches({trace, {{&type}}, {}, 7})) {
            EXPECT_LE(batch.rows, 7U);
            for (std::size_t row = 0; row < batch.rows; ++row)
                found.emplace_back(batch["ts"].integers<std::int64_t>()[row],
                                   batch["next_pid"].integers<std::int32_t>()[row], batch["next_comm"].text(row));
        }
        EXPECT_FALSE(expected.empty());
        EXPECT_EQ(found, expected) << name;
    }
}

TEST(Tables, OnePassFillsSeveral) {
    const Trace trace = Trace::open(table_input("x86-7.2.dat"));
    std::array<std::size_t, 3> rows{};
    std::size_t named_switches = 0;
    for (const TableBatch& batch : all_batches(
             {trace, {{&trace.event_type("sched_switch")}, {&trace.event_type("softirq_entry")}, {}}, {}, 10})) {
        rows.at(batch.table) += batch.rows;
        for (std::size_t row = 0; batch.table == 2 && row < batch.rows; ++row)
            named_switches += batch["event"].text(row) == "sched_switch" ? 1U : 0U;
    }
    EXPECT_EQ(rows, (std::array<std::size_t, 3>{54, 109, static_cast<std::size_t>(info(trace).total.events)}));
    EXPECT_EQ(named_switches, 54U);
}

TEST(Tables, AFieldGivesWayToTheTablesOwnColumn) {
    const Trace trace = Trace::open(table_input("x86-7.2.dat"));
    const TableBatch batch = all_batches({trace, {{&trace.event_type("sched_waking")}}}).at(0);
    EXPECT_EQ(batch["pid"].integers<std::int32_t>()[0], 985);
    EXPECT_EQ(batch["field_pid"].integers<std::int32_t>()[0], 15);
    EXPECT_EQ(batch["field_comm"].text(0), "rcu_preempt");
    EXPECT_FALSE(batch["comm"].is_null(0));
}

TEST(Tables, MergedFilesShareTheWidestType) {
    const Trace trace = Trace::open_merged({{table_input("arm32-6.12.dat")}, {table_input("s390x-6.1.dat")}});
    std::array<std::vector<std::int64_t>, 2> expected;
    for (std::size_t file = 0; file < expected.size(); ++file) {
        const Trace alone = trace.files()[file];
        const EventType& type = alone.event_type("sched_switch");
        for (const Event& event : alone.events({.types = {&type}}))
            expected.at(file).push_back(event[type.field<std::int64_t>("prev_state")]);
    }
    std::array<std::vector<std::int64_t>, 2> found;
    const TableBatch batch = all_batches({trace, {{&trace.event_type("sched_switch")}}}).at(0);
    for (std::size_t row = 0; row < batch.rows; ++row)
        found.at(batch["file"].integers<std::uint32_t>()[row])
            .push_back(batch["prev_state"].integers<std::int64_t>()[row]);
    EXPECT_EQ(found, expected);
}

TEST(Tables, SubBuffersHoldEveryEvent) {
    const Trace trace = Trace::open(table_input("x86-7.2-padding.dat"));
    std::map<std::string, std::uint64_t> kinds;
    for (const TableBatch& batch : all_batches({trace, {{.rows = Rows::SubBuffers}}, {}, 100})) {
        for (std::size_t row = 0; row < batch.rows; ++row) {
            ++kinds[std::string{batch["kind"].text(row)}];
            EXPECT_EQ(batch["used"].is_null(row), batch["kind"].text(row) != "subbuffer");
        }
    }
    EXPECT_EQ(kinds["data"], info(trace).total.events);
    EXPECT_GT(kinds["padding"], 0U);
}

TEST(Tables, WrongRequestsAreRefused) {
    const Trace trace = Trace::open(table_input("x86-7.2.dat"));
    const Trace other = Trace::open(table_input("x86-7.2.dat"));
    const TableBatch layout = TableReader{trace, {{&trace.event_type("sched_switch")}}}.layout();
    EXPECT_TRUE(refuses([&] { (void)layout["next_pd"]; }, "next_pid"));
    EXPECT_TRUE(refuses([&] { (void)layout["next_pid"].integers<std::int64_t>(); }, "holds int32, not int64"));
    EXPECT_TRUE(refuses([&] { (void)layout["next_pid"].text(0); }, "not text"));
    EXPECT_TRUE(refuses([&] { all_batches({trace, {{&other.event_type("sched_switch")}}}); }, "another trace"));
    EXPECT_TRUE(refuses([&] { all_batches({trace, {{.rows = Rows::SubBuffers}, {}}}); }, "pass of its own"));
    EXPECT_TRUE(refuses([&] { (void)to_arrow_stream(TableReader{trace, std::vector<TableRequest>(2)}); }, "one table"));
}

TEST(Tables, AStopEndsThePassWithoutRows) {
    std::stop_source source;
    TableReader reader{Trace::open(table_input("x86-7.2.dat")), {TableRequest{}}, {.stop = source.get_token()}};
    source.request_stop();
    EXPECT_TRUE(refuses([&] { (void)reader.next(); }, "cancelled"));
}

TEST(Tables, AnArrowArrayOutlivesItsStream) {
    ArrowArrayStream stream = [] {
        const Trace trace = Trace::open(table_input("x86-7.2.dat"));
        const TableRequest request{&trace.event_type("sched_waking"), std::vector<std::string>{"field_pid"}};
        return to_arrow_stream(TableReader{trace, {request}});
    }();
    ArrowSchema schema{};
    ArrowArray rows{};
    ArrowArray end{};
    ASSERT_EQ(stream.get_schema(&stream, &schema), 0);
    ASSERT_EQ(stream.get_next(&stream, &rows), 0);
    ASSERT_EQ(stream.get_next(&stream, &end), 0);
    stream.release(&stream);
    EXPECT_EQ(end.release, nullptr);
    ASSERT_EQ(schema.n_children, 1);
    EXPECT_STREQ(schema.children[0]->format, "i");
    EXPECT_EQ(*static_cast<const std::int32_t*>(rows.children[0]->buffers[1]), 15);
    rows.release(&rows);
    schema.release(&schema);
}

TEST(Values, AnEventHasItsFieldsByName) {
    const Trace trace = Trace::open(table_input("x86-7.2.dat"));
    ValueReader reader{trace};
    Events events = trace.events({.filters = {"sched_waking"}});
    const Event& event = *events.next();
    std::vector<std::pair<std::string_view, FieldValue>> found;
    for (const auto& [name, value] : reader.values(event)) found.emplace_back(name, value);
    const decltype(found) expected{{"comm", "rcu_preempt"},
                                   {"pid", std::int64_t{15}},
                                   {"prio", std::int64_t{120}},
                                   {"target_cpu", std::int64_t{2}}};
    EXPECT_EQ(found, expected);
    EXPECT_EQ(reader.value(event, "common_pid"), FieldValue{std::int64_t{985}});
    EXPECT_EQ(reader.text(RawEvent::of(event)), "comm=rcu_preempt pid=15 prio=120 target_cpu=002");
    EXPECT_TRUE(refuses([&] { (void)reader.value(event, "target_cp"); }, "target_cpu"));

    RawEvent cut_short = RawEvent::of(event);
    cut_short.payload = cut_short.payload.first(4);
    for (const NamedValue& each : reader.values(cut_short)) EXPECT_EQ(each.value, FieldValue{}) << each.name;
}

TEST(Values, AnAddressComesWithItsSymbol) {
    const Trace trace = Trace::open(table_input("x86-7.2.dat"));
    EXPECT_EQ(ValueReader{trace}.value(*trace.events().next(), "function_symbol"), FieldValue{"tick_nohz_handler"});
}

}  // namespace
}  // namespace traceevt::testing
