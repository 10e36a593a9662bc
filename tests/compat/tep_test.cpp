#include <traceevent/event-utils.h>
#include <traceevent/kbuffer.h>

#include <cerrno>
#include <thread>

#include "tep_fixture.hpp"

namespace {

TEST_F(Tep, ReadsFieldsOfARecordWhoseSizeIsNotSet) {
    tep_event* event = parse();
    record.size = 0;
    unsigned long long value = 0;
    EXPECT_EQ(tep_get_field_val(nullptr, event, "error", &record, &value, 0), 0);
    EXPECT_EQ(value, 0xfffffffbU);
    EXPECT_EQ(tep_get_common_field_val(nullptr, event, "common_pid", &record, &value, 0), 0);
    EXPECT_EQ(value, 42U);
    EXPECT_STREQ(static_cast<char*>(tep_get_field_raw(nullptr, event, "msg", &record, nullptr, 0)), "TX timeout");
    EXPECT_EQ(tep_get_field_val(&seq, event, "common_pid", &record, &value, 1), -1);
    EXPECT_EQ(tep_get_any_field_val(nullptr, event, "", &record, &value, 1), -1);
    EXPECT_EQ(taken(), "<no field common_pid>");
}

TEST_F(Tep, RefusesWhatIsNoFormat) {
    std::string text = "nonsense";
    const tep_errno error = tep_parse_event(tep, text.data(), text.size(), "test");
    EXPECT_EQ(error, TEP_ERRNO__PARSE_EVENT_FAILED);
    EXPECT_EQ(tep_parse_header_page(tep, text.data(), text.size(), 8), -1);
    EXPECT_EQ(tep_get_events_count(tep), 0);
    char words[100];
    EXPECT_EQ(tep_strerror(tep, error, words, sizeof words), 0);
    EXPECT_THAT(words, testing::HasSubstr("not an event format"));
    EXPECT_EQ(info(), "[UNKNOWN EVENT]");
}

TEST_F(Tep, FindsAndListsEvents) {
    tep_event* demo = parse();
    tep_event* other = parse(R"("")", "name: other\nID: 2");
    EXPECT_EQ(tep_find_event(tep, 7), demo);
    EXPECT_EQ(tep_find_event(tep, -1), nullptr);
    EXPECT_EQ(tep_find_event_by_name(tep, nullptr, "other"), other);
    EXPECT_EQ(tep_find_event_by_name(tep, "sched", "other"), nullptr);
    EXPECT_EQ(tep_get_first_event(tep), other);
    EXPECT_EQ(tep_list_events(tep, TEP_EVENT_SORT_NAME)[0], demo);
    EXPECT_EQ(tep_list_events(tep, TEP_EVENT_SORT_ID)[0], other);
    EXPECT_EQ(tep_list_events(tep, TEP_EVENT_SORT_ID)[2], nullptr);
}

TEST_F(Tep, TheByteOrderMayBeSetLast) {
    const bool big = tep_is_bigendian() != 0;
    tep_set_file_bigendian(tep, big ? TEP_LITTLE_ENDIAN : TEP_BIG_ENDIAN);
    tep_event* event = parse();
    tep_event_filter* filter = tep_filter_alloc(tep);
    tep_filter_add_filter_str(filter, "demo: error == -5");
    tep_format_field* field = tep_find_field(event, "error");
    tep_set_file_bigendian(tep, big ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN);
    EXPECT_EQ(tep_find_field(event, "error"), field);
    EXPECT_EQ(info(), "-5 TX timeout");
    EXPECT_EQ(tep_filter_match(filter, &record), FILTER_MATCH);
    tep_filter_free(filter);
}

TEST_F(Tep, TheHeaderPageDecidesTheReader) {
    std::string text =
        "\tfield: u64 timestamp;\toffset:0;\tsize:8;\tsigned:0;\n\tfield: local_t "
        "commit;\toffset:8;\tsize:4;\tsigned:1;\n"
        "\tfield: char data;\toffset:12;\tsize:4084;\tsigned:0;\n";
    ASSERT_EQ(tep_parse_header_page(tep, text.data(), text.size(), 8), 0);
    EXPECT_EQ(tep_get_sub_buffer_size(tep), 4096);
    EXPECT_EQ(tep_get_sub_buffer_data_size(tep), 4084);
    kbuffer* reader = tep_kbuffer(tep);
    EXPECT_EQ(kbuffer_start_of_data(reader), 12);
    kbuffer_free(reader);
}

TEST_F(Tep, PrintsALineAndFields) {
    tep_event* event = parse();
    tep_register_comm(tep, "bash", 42);
    tep_print_event(tep, &seq, &record, "%6s-%-5d [%03d] %s %6.1000d %d %.3s %x%%", TEP_PRINT_COMM, TEP_PRINT_PID,
                    TEP_PRINT_CPU, TEP_PRINT_LATENCY, TEP_PRINT_TIME, TEP_PRINT_TIME, TEP_PRINT_NAME, TEP_PRINT_PID);
    EXPECT_EQ(taken(), "  bash-42    [003] d.h2.     1.234568   1234567890 dem 2a%");
    const std::string with_lengths = "%llu %5lu|%lx %s";
    tep_print_event(tep, &seq, &record, with_lengths.c_str(), TEP_PRINT_TIME, TEP_PRINT_PID, TEP_PRINT_CPU,
                    TEP_PRINT_NAME);
    EXPECT_EQ(taken(), "  1234567890    42|3 demo");
    tep_record_print_fields(&seq, &record, event);
    EXPECT_EQ(taken(), " site=4112 error=-5 msg=TX timeout");
    tep_record_print_selected_fields(&seq, &record, event, 0b110);
    EXPECT_EQ(taken(), " error=-5 msg=TX timeout");
    tep_print_num_field(&seq, "%#llx", event, "site", &record, 1);
    EXPECT_EQ(taken(), "0x1010");
    record.size = 20;
    EXPECT_EQ(info(), "-5 ?");
}

TEST_F(Tep, AHandlerWaitsForItsEventAndMayLeaveTheTextToTheFormat) {
    const tep_event_handler_func handler = [](trace_seq* s, tep_record*, tep_event* event, void* result) {
        trace_seq_printf(s, "<%s>", event->name);
        return *static_cast<int*>(result);
    };
    int result = 0;
    EXPECT_EQ(tep_register_event_handler(tep, -1, "test", "demo", handler, &result), TEP_REGISTER_SUCCESS);
    EXPECT_EQ(parse()->handler, handler);
    EXPECT_EQ(info(), "<demo>");
    result = 1;
    EXPECT_EQ(info(), "<demo>-5 TX timeout");
    EXPECT_EQ(tep_register_event_handler(tep, 7, nullptr, nullptr, handler, &result), TEP_REGISTER_SUCCESS_OVERWRITE);
    EXPECT_EQ(tep_unregister_event_handler(tep, 7, nullptr, nullptr, handler, nullptr), -1);
    EXPECT_EQ(tep_unregister_event_handler(tep, -1, "test", "demo", handler, &result), 0);
    EXPECT_EQ(info(), "-5 TX timeout");
}

TEST_F(Tep, CallsPrintFunctions) {
    parse(R"("%s %d", quoted(__get_str(msg)), twice(REC->error))");
    const tep_func_handler quoted = [](trace_seq* s, unsigned long long* args) {
        trace_seq_printf(s, "'%s'", reinterpret_cast<char*>(args[0]));
        return 0ULL;
    };
    const tep_func_handler twice = [](trace_seq*, unsigned long long* args) { return 2 * args[0]; };
    char names[][8] = {"quoted", "twice"};
    tep_register_print_function(tep, quoted, TEP_FUNC_ARG_STRING, names[0], TEP_FUNC_ARG_STRING, TEP_FUNC_ARG_VOID);
    tep_register_print_function(tep, twice, TEP_FUNC_ARG_INT, names[1], TEP_FUNC_ARG_INT, TEP_FUNC_ARG_VOID);
    EXPECT_EQ(info(), "'TX timeout' -10");
    EXPECT_EQ(tep_unregister_print_function(tep, quoted, names[1]), -1);
    EXPECT_EQ(tep_unregister_print_function(tep, twice, names[1]), 0);
    EXPECT_THAT(info(), testing::StartsWith("'TX timeout' ?"));
}

TEST_F(Tep, KeepsTaskNames) {
    ASSERT_EQ(tep_parse_saved_cmdlines(tep, "5 a b\n6 sh\n"), 0);
    EXPECT_STREQ(tep_data_comm_from_pid(tep, 5), "a b");
    EXPECT_STREQ(tep_data_comm_from_pid(tep, 9), "<...>");
    EXPECT_EQ(tep_register_comm(tep, "sh", 5), -1);
    EXPECT_EQ(errno, EEXIST);
    EXPECT_EQ(tep_override_comm(tep, "sh", 5), 0);
    std::vector<int> pids;
    for (tep_cmdline* task = nullptr; (task = tep_data_pid_from_comm(tep, "sh", task)) != nullptr;) {
        pids.push_back(tep_cmdline_pid(tep, task));
    }
    EXPECT_THAT(pids, testing::ElementsAre(5, 6));
}

TEST_F(Tep, SymbolsAndStringsCountFromWhenTheyAreAdded) {
    tep_event* event = parse(R"("%ps", REC->site)");
    EXPECT_EQ(info(), "0x1010");
    tep_parse_kallsyms(tep, "1000 T first\n1100 T last");
    EXPECT_EQ(info(), "first");
    const char* kept = tep_find_function(tep, 0x1010);
    char name[] = "inner";
    tep_register_function(tep, name, 0x1008, nullptr);
    unsigned long size = 0;
    EXPECT_EQ(tep_find_function_info(tep, 0x1010, nullptr, nullptr, &size), 1);
    EXPECT_EQ(size, 0xf8U);
    EXPECT_STREQ(kept, "first");
    EXPECT_EQ(tep_find_function(tep, 0x10), nullptr);
    tep_print_func_field(&seq, "%s", event, "site", &record, 1);
    EXPECT_EQ(taken(), "inner/0x8");

    tep_set_function_resolver(
        tep, [](void* own, unsigned long long*, char**) { return static_cast<char*>(own); }, name + 2);
    EXPECT_EQ(info(), "ner");
    tep_reset_function_resolver(tep);
    EXPECT_EQ(info(), "inner");

    parse(R"("%s", (char *)REC->site)", "name: other\nID: 2");
    payload.type = 2;
    tep_register_print_string(tep, "two\nlines", 0x1010);
    EXPECT_EQ(info(), "two\nlines");
}

TEST_F(Tep, Filters) {
    parse();
    parse(R"("")", "name: other\nID: 2");
    tep_register_comm(tep, "bash", 42);
    tep_event_filter* filter = tep_filter_alloc(tep);
    EXPECT_EQ(tep_filter_match(filter, &record), FILTER_NONE);
    const std::pair<const char*, tep_errno> cases[] = {
        {"other", FILTER_NOEXIST},           {"test/demo:msg=~'TX timeout*'", FILTER_MATCH},
        {"test/demo:error==0", FILTER_MISS}, {"test", FILTER_MATCH},
        {"demo: absent == 1", FILTER_MISS},  {"other,demo: COMM == \"bash\" && CPU == 3", FILTER_MATCH}};
    for (const auto& [rule, expected] : cases) {
        EXPECT_EQ(tep_filter_add_filter_str(filter, rule), 0) << rule;
        EXPECT_EQ(tep_filter_match(filter, &record), expected) << rule;
    }
    EXPECT_EQ(tep_filter_add_filter_str(filter, "demo: error =="), TEP_ERRNO__SYNTAX_ERROR);
    EXPECT_EQ(tep_filter_add_filter_str(filter, "dema"), TEP_ERRNO__EVENT_NOT_FOUND);
    char words[100];
    EXPECT_EQ(tep_filter_strerror(filter, TEP_ERRNO__EVENT_NOT_FOUND, words, sizeof words), 0);
    EXPECT_THAT(words, testing::HasSubstr("'demo'"));

    tep_event_filter* copy = tep_filter_alloc(tep);
    EXPECT_EQ(tep_filter_copy(copy, filter), 0);
    EXPECT_EQ(tep_filter_compare(copy, filter), 1);
    EXPECT_EQ(tep_filter_remove_event(filter, 7), 1);
    EXPECT_EQ(tep_event_filtered(filter, 7), 0);
    EXPECT_EQ(tep_filter_compare(copy, filter), 0);
    tep_filter_free(filter);
    EXPECT_EQ(tep_filter_match(copy, &record), FILTER_MATCH);
    char* text = tep_filter_make_string(copy, 7);
    EXPECT_STREQ(text, "COMM == \"bash\" && CPU == 3");
    free(text);
    tep_filter_free(copy);
}

TEST_F(Tep, ThreadsMayPrintWithOneHandle) {
    parse();
    const auto print = [&] {
        trace_seq own;
        trace_seq_init(&own);
        for (int i = 0; i < 2000; ++i, trace_seq_reset(&own)) {
            tep_print_event(tep, &own, &record, "%s", TEP_PRINT_INFO);
            EXPECT_STREQ(own.buffer, "-5 TX timeout");
        }
        trace_seq_destroy(&own);
    };
    const std::jthread other{print};
    print();
}

TEST_F(Tep, AStarInABoundMakesNoPointer) {
    const std::string text =
        "name: wide\nID: 8\nformat:\n\tfield:u8 sums[2 * 4];\toffset:8;\tsize:8;\tsigned:0;\n"
        "\tfield:void * slots[2];\toffset:16;\tsize:16;\tsigned:0;\n\nprint fmt: \"\"\n";
    tep_event* event = nullptr;
    ASSERT_EQ(tep_parse_format(tep, &event, text.data(), text.size(), "test"), 0);
    EXPECT_EQ(tep_find_any_field(event, "sums")->flags & TEP_FIELD_IS_POINTER, 0U);
    EXPECT_NE(tep_find_any_field(event, "slots")->flags & TEP_FIELD_IS_POINTER, 0U);
}

}  // namespace
