#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>
#include <traceevt/traceevt.hpp>

#include "base/bytes.hpp"
#include "schema/common_fields.hpp"

namespace traceevt {
namespace {

std::string address_format(const std::string& print_format) {
    return "name: at\nID: 7\nformat:\n" + std::string{common::kFormatLines} +
           "\tfield:unsigned long ip;\toffset:8;\tsize:8;\tsigned:0;\n\nprint fmt: " + print_format + "\n";
}

std::string address_record(std::uint64_t address) {
    std::string payload;
    append_integer<std::uint64_t>(payload, 7, ByteOrder::Little);
    append_integer(payload, address, ByteOrder::Little);
    return payload;
}

TEST(BareRecords, AreTestedAgainstACondition) {
    Catalog catalog;
    const EventType& type = catalog.add_format("test", address_format(R"("%lx", REC->ip)"));
    const std::string record = address_record(17);
    EXPECT_TRUE(RecordFilter(catalog, type, "ip == 17").matches(as_bytes(record)));
    EXPECT_FALSE(RecordFilter(catalog, type, "ip == 17").matches(as_bytes(record).first(12)));
    EXPECT_FALSE(RecordFilter(catalog, type, "absent == 17").matches(as_bytes(record)));
    EXPECT_THROW(RecordFilter(catalog, type, "ip =="), Error);
    const RecordFilter by_origin{catalog, type, "CPU == 2 && COMM == sh"};
    EXPECT_TRUE(by_origin.reads_task_name());
    EXPECT_TRUE(by_origin.matches(as_bytes(record), {.cpu = 2, .task_name = "sh"}));
    EXPECT_FALSE(by_origin.matches(as_bytes(record), {.cpu = 3, .task_name = "sh"}));
}

TEST(BareRecords, ArePrintedInParts) {
    Catalog catalog;
    const EventType& type = catalog.add_format("test", address_format(R"("at %lu\n", REC->ip)"));
    std::string record = address_record(17);
    record[2] = common::kIrqsOff | common::kHardIrq;
    record[3] = 2;
    Printer printer{catalog};
    EXPECT_EQ(printer.text(as_bytes(record)), "at 17");
    EXPECT_EQ(printer.format_text(type, as_bytes(record)), "at 17\n");
    EXPECT_EQ(printer.fields_text(type, as_bytes(record)), " ip=17");
    EXPECT_EQ(printer.field_text(type, type.field("ip"), as_bytes(record)), "17");
    EXPECT_EQ(FlagsPrinter(catalog, Style::TraceCmd).text(as_bytes(record)), "d.h2.");
    EXPECT_EQ(FlagsPrinter{catalog}.text(as_bytes(record).first(3)), "?");
}

TEST(Catalogs, FindTypesByPattern) {
    Catalog catalog;
    const std::vector<const EventType*> all{&catalog.add_format("test", address_format(R"("")"))};
    EXPECT_EQ(catalog.find_all("TEST:a*"), all);
    EXPECT_EQ(catalog.event_types("a."), all);
    for (const char* pattern : {"ax", R"(a\()"}) {
        EXPECT_TRUE(catalog.find_all(pattern).empty());
        EXPECT_THROW(std::ignore = catalog.event_types(pattern), Error);
    }
    EXPECT_TRUE(Catalog::is_pattern("ax"));
    EXPECT_FALSE(Catalog::is_pattern(R"(a\()"));
}

TEST(Handles, OfAnotherTraceAreRefused) {
    const Trace own = Trace::open(TESTDATA "/x86-7.2.dat");
    const Trace other = Trace::open(TESTDATA "/x86-7.2-v6.dat");
    const EventType& type = own.event_type("sched_switch");
    const EventType& foreign = other.event_type("sched_switch");
    ASSERT_EQ(type.id(), foreign.id());
    Events events = own.events({.types = {&type}});
    const Event& event = *events.next();
    EXPECT_GE(event[type.field<int>("next_pid")], 0);
    EXPECT_FALSE(event.is(foreign));
    EXPECT_THROW(std::ignore = event[foreign.field<int>("next_pid")], Error);
    EXPECT_THROW(std::ignore = own.events({.types = {&foreign}}), Error);
    EXPECT_THROW(std::ignore = Printer{other.catalog()}.text(event), Error);
}

TEST(Handles, ReadEveryStringOfAnArray) {
    Catalog catalog;
    const EventType& type = catalog.add_format(
        "probe", "name: run\nID: 7\nformat:\n\tfield:__data_loc char[][2] argv;\toffset:0;\tsize:8;\tsigned:0;\n");
    std::string payload;
    for (const std::uint32_t location : {3U << 16 | 8, 3U << 16 | 11})
        append_integer(payload, location, ByteOrder::Little);
    payload.append("ls\0-l\0", 6);
    EXPECT_EQ(type.field<std::vector<std::string_view>>("argv").read(as_bytes(payload)),
              (std::vector<std::string_view>{"ls", "-l"}));
    EXPECT_THROW(std::ignore = type.field<std::string_view>("argv"), Error);
}

TEST(PrinterOfEvents, NamesTheAddressesOfAnEarlierBoot) {
    const auto folder = std::filesystem::temp_directory_path() / ("traceevt-boot-" + std::to_string(getpid()));
    const auto write = [&](const std::string& name, const std::string& text) {
        std::filesystem::create_directories((folder / name).parent_path());
        std::ofstream{folder / name, std::ios::binary} << text;
    };
    std::string page;
    append_integer<std::uint64_t>(page, 1000, ByteOrder::Little);
    append_integer<std::uint64_t>(page, 20, ByteOrder::Little);
    append_integer<std::uint32_t>(page, 4, ByteOrder::Little);
    page += address_record(0xffffffff81000110);
    page.resize(4096);
    write("per_cpu/cpu0/trace_pipe_raw", page);
    write("events/test/at/format", address_format(R"("%ps", REC->ip)"));
    write("last_boot_info", "ffffffff81000000\t[kernel]\n");
    write("kallsyms", "ffffffff91000000 T _stext\nffffffff91000100 T moved\nffffffff91000200 T _etext\n");

    const Trace trace = Trace::open(folder);
    Printer printer{trace.catalog()};
    std::string texts;
    for (const Event& event : trace.events()) texts += printer.text(event);
    std::filesystem::remove_all(folder);
    EXPECT_EQ(texts, "moved");
}

TEST(PrinterOfEvents, FormatsInsideOneAnotherShareOneLimit) {
    std::string conversions;
    std::string arguments;
    for (int i = 0; i < 1500; ++i) {
        conversions += "%8192d";
        arguments += ",1";
    }
    std::string inner = R"("")";
    for (int level = 0; level < 6; ++level)
        inner = "__sprintf(\"" + conversions + "%s\"" + arguments + "," + inner + ")";
    Catalog catalog;
    catalog.add_format("test", address_format("\"%s\", " + inner));
    Printer printer{catalog};
    const std::size_t size = printer.text(as_bytes(address_record(0))).size();
    EXPECT_GT(size, 16U << 20);
    EXPECT_LT(size, 17U << 20);
}

}  // namespace
}  // namespace traceevt
