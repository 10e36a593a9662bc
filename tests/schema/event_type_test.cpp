#include "schema/field_line.hpp"
#include "schema/header_page.hpp"
#include "support/checks.hpp"

namespace traceevt::testing {
namespace {

TEST(FieldLine, TellsKindAndStorage) {
    using enum Field::Kind;
    using enum Field::Storage;
    const struct {
        std::string_view declaration;
        unsigned size;
        Field::Kind kind;
        Field::Storage storage;
        unsigned value_size;
    } cases[] = {
        {"pid_t x", 4, Integer, Inline, 4},
        {"bool x", 1, Integer, Inline, 1},
        {"enum state x", 4, Integer, Inline, 4},
        {"struct page * x", 8, Pointer, Inline, 8},
        {"const char *x", 8, Pointer, Inline, 8},
        {"const char __attribute__((user)) * x", 8, Pointer, Inline, 8},
        {"char x[16]", 16, String, Inline, 1},
        {"char x[TASK_COMM_LEN + 1]", 17, String, Inline, 1},
        {"u8 x[sizeof(struct sockaddr_in6)]", 28, Field::Kind::Bytes, Inline, 1},
        {"unsigned long x[6]", 48, Array, Inline, 8},
        {"mystery_t x[4]", 8, Array, Inline, 2},
        {"struct pair x", 8, Field::Kind::Bytes, Inline, 1},
        {"odd_t x", 3, Field::Kind::Bytes, Inline, 1},
        {"__data_loc char[] x", 4, String, Dynamic, 1},
        {"__data_loc u32[] x", 4, Array, Dynamic, 4},
        {"__rel_loc char[] x", 4, String, Relative, 1},
        {"__data_loc x", 2, String, OldDynamic, 1},
        {"char x[]", 0, String, Tail, 1},
        {"u32 x", 0, Array, Tail, 4},
    };
    for (const auto& [declaration, size, kind, storage, value_size] : cases) {
        const Field field = parse_field_line(field_line(declaration, 8, size), kLittle64).value_or(Field{});
        EXPECT_TRUE(field.name == "x" && field.kind == kind && field.storage == storage &&
                    field.value_size == value_size)
            << declaration;
    }
}

TEST(FieldLine, RefusesNonsense) {
    for (const char* line :
         {"field:int x; offset:8;", "field:; offset:8; size:4;", "field:int x; offset:-1; size:4;",
          "field:int x; offset:4294967295; size:4;", "field:__data_loc char[] x; offset:8; size:1;"}) {
        EXPECT_FALSE(parse_field_line(line, kLittle64)) << line;
    }
}

TEST(FieldLine, TakesTheSignFromTheTypeOnOldKernels) {
    EXPECT_TRUE(parse_field_line("field:int x; offset:8; size:4;", kLittle64).value().is_signed);
    EXPECT_FALSE(parse_field_line("field:unsigned int x; offset:8; size:4;", kLittle64).value().is_signed);
}

TEST(TypedFields, ReadEveryKind) {
    for (const Abi abi : kAllAbis) {
        const EventType type{"test", sample_format(abi, "\"\""), abi};
        const std::string record = sample_record(abi);
        const Bytes payload = as_bytes(record);
        EXPECT_EQ(type.own_fields().front().name, "a");
        EXPECT_EQ(type.minimum_size(), 104U);
        EXPECT_EQ(type.field<int>("n").read(payload), -8);
        EXPECT_EQ(type.field<std::int64_t>("c").read(payload), -3);
        EXPECT_EQ(type.field<std::int64_t>("u").read(payload), 0xfffffff0);
        EXPECT_EQ(type.field<std::uint64_t>("ip").read(payload), 0xc0001010U);
        EXPECT_EQ(type.field<std::string_view>("name").read(payload), "bash");
        EXPECT_EQ(type.field<std::string_view>("path").read(payload), "/etc");
        EXPECT_EQ(type.field<std::string_view>("near").read(payload), "rel");
        EXPECT_EQ(as_text(type.field<Bytes>("blob").read(payload)), "\x01\x02\xff");
        EXPECT_EQ(type.field<std::vector<int>>("list").read(payload), (std::vector{1, 2, 3, 65535}));
    }
}

TEST(TypedFields, RefuseWhatWouldLoseAValue) {
    const EventType type{"test", sample_format(kLittle64, "\"\""), kLittle64};
    const std::string record = sample_record(kLittle64);
    EXPECT_TRUE(refuses([&] { std::ignore = type.field<unsigned>("n"); }, "n"));
    EXPECT_TRUE(refuses([&] { std::ignore = type.field<int>("u"); }, "u"));
    EXPECT_TRUE(refuses([&] { std::ignore = type.field<int>("name"); }, "name"));
    EXPECT_TRUE(refuses([&] { std::ignore = type.field<std::string_view>("big"); }, "big"));
    EXPECT_TRUE(refuses([&] { std::ignore = type.field("pathh"); }, "'path'"));
    EXPECT_TRUE(refuses([&] { std::ignore = type.field<int>("n").read(as_bytes(record).first(15)); }, "n"));
    EXPECT_FALSE(type.field("path").text(as_bytes(record).first(106)));
}

TEST(EventTypes, ReadASystemCallsIntFromItsSlot) {
    for (const Abi abi : {kLittle64, kBig64}) {
        const std::string fields = field_line("int __syscall_nr", 8, 4, true) + field_line("int dfd", 16, 8);
        const EventType type{"syscalls", format_text("sys_enter_openat", 5, fields, "\"\""), abi};
        std::string record;
        put(record, 16, 0xffffff9c, 8, abi.order);
        EXPECT_EQ(type.field<int>("dfd").read(as_bytes(record)), -100);
    }
}

TEST(EventTypes, NeedANameAndAnId) {
    for (const char* text : {"", "name: x\n", "ID: 1\n", "name: x\nID: 65536\n"}) {
        EXPECT_TRUE(refuses([&] { EventType("test", text, kLittle64); }, "")) << text;
    }
}

TEST(EventTypes, LoseOnlyABadLine) {
    const EventType type{"test", format_text("x", 1, "\tfield:int bad;\n" + field_line("int good", 8, 4), "\"\""),
                         kLittle64};
    EXPECT_NE(type.fault(), "");
    EXPECT_EQ(type.field("good").offset, 8U);
}

TEST(HeaderPage, StatesTheLayout) {
    const std::string text = field_line("u64 timestamp", 0, 8) + field_line("local_t commit", 8, 4);
    const kbuf::Layout layout = parse_header_page(text + field_line("char data", 16, 8176), ByteOrder::Big).value();
    EXPECT_EQ(layout.long_size, 4);
    EXPECT_EQ(layout.header_size(), 16U);
    EXPECT_EQ(layout.size, 8192U);
    EXPECT_EQ(parse_header_page(header_page_text(layout), ByteOrder::Big).value().size, 8192U);
    EXPECT_FALSE(parse_header_page(text, ByteOrder::Big));
    EXPECT_FALSE(parse_header_page(text + field_line("char data", 8, 4088), ByteOrder::Big));
}

}  // namespace
}  // namespace traceevt::testing
