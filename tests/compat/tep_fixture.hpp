// A handle, and a record of the event that `parse` makes.
#pragma once

#include <event-parse.h>
#include <gmock/gmock.h>

#include <cstdint>
#include <string>

inline constexpr std::string_view kDemoFields = R"(
format:
	field:unsigned short common_type;	offset:0;	size:2;	signed:0;
	field:unsigned char common_flags;	offset:2;	size:1;	signed:0;
	field:unsigned char common_preempt_count;	offset:3;	size:1;	signed:0;
	field:int common_pid;	offset:4;	size:4;	signed:1;

	field:u64 site;	offset:8;	size:8;	signed:0;
	field:int error;	offset:16;	size:4;	signed:1;
	field:__data_loc char[] msg;	offset:20;	size:4;	signed:0;

print fmt: )";

class Tep : public testing::Test {
protected:
    Tep() {
        trace_seq_init(&seq);
        tep_set_long_size(tep, 8);
        record.data = &payload;
        record.size = sizeof payload;
        record.ts = 1234567890;
        record.cpu = 3;
    }
    ~Tep() override {
        trace_seq_destroy(&seq);
        tep_free(tep);
    }

    tep_event* parse(const std::string& print = R"("%d %s", REC->error, __get_str(msg))",
                     const std::string& head = "name: demo\nID: 7") {
        const std::string text = head + std::string{kDemoFields} + print + "\n";
        tep_event* event = nullptr;
        EXPECT_EQ(tep_parse_format(tep, &event, text.data(), text.size(), "test"), 0);
        return event;
    }
    std::string taken() {
        std::string text{seq.buffer, seq.len};
        trace_seq_reset(&seq);
        return text;
    }
    std::string info() {
        tep_print_event(tep, &seq, &record, "%s", TEP_PRINT_INFO);
        return taken();
    }

    struct {
        std::uint16_t type = 7;
        std::uint8_t flags = TRACE_FLAG_IRQS_OFF | TRACE_FLAG_HARDIRQ;
        std::uint8_t depth = 2;
        std::int32_t pid = 42;
        std::uint64_t site = 0x1010;
        std::int32_t error = -5;
        std::uint32_t location = 11 << 16 | 24;
        char message[16] = "TX timeout";
    } payload;
    tep_handle* tep = tep_alloc();
    tep_record record{};
    trace_seq seq{};
};
