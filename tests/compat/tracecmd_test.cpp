#include <fcntl.h>
#include <gmock/gmock.h>
#include <trace-cmd.h>

#include <algorithm>
#include <filesystem>
#include <memory>

namespace {

using Input = std::unique_ptr<tracecmd_input, decltype(&tracecmd_close)>;

Input open_sample(const std::string& name) {
    return {tracecmd_open((std::filesystem::path{TESTDATA} / name).c_str(), TRACECMD_FL_LOAD_NO_PLUGINS),
            tracecmd_close};
}

struct SeenRecord {
    unsigned long long time;
    int cpu;
    unsigned long long offset;
    std::string event;
    std::string payload;

    bool operator==(const SeenRecord&) const = default;
};
using SeenRecords = std::vector<SeenRecord>;

SeenRecord seen_record(tracecmd_input* input, tep_record* record, int cpu) {
    return {record->ts, cpu, record->offset, tep_find_event_by_record(tracecmd_get_tep(input), record)->name,
            std::string(static_cast<const char*>(record->data), static_cast<std::size_t>(record->size))};
}

int collect_record(tracecmd_input* input, tep_record* record, int cpu, void* records) {
    static_cast<SeenRecords*>(records)->push_back(seen_record(input, record, cpu));
    return 0;
}

int collect_followed(tracecmd_input* input, tep_event* /*event*/, tep_record* record, int cpu, void* records) {
    return collect_record(input, record, cpu, records);
}

SeenRecords iterated(const Input& input, cpu_set_t* cpus = nullptr) {
    SeenRecords records;
    tracecmd_iterate_reset(input.get());
    EXPECT_EQ(tracecmd_iterate_events(input.get(), cpus, sizeof(cpu_set_t), collect_record, &records), 0);
    return records;
}

template <class Test>
SeenRecords records_where(SeenRecords records, const Test& test) {
    std::erase_if(records, std::not_fn(test));
    EXPECT_FALSE(records.empty());
    return records;
}

class EveryInput : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(Samples, EveryInput,
                         testing::Values("x86-7.2.dat", "x86-7.2-padding.dat", "s390x-6.1-v6.dat", "arm32-6.12.dat",
                                         "perf-varying-period.data"));

TEST_P(EveryInput, GivesTheSameRecordsForwardsBackwardsAndByOffset) {
    const Input input = open_sample(GetParam());
    const SeenRecords records = iterated(input);
    ASSERT_GT(records.size(), 50U);
    EXPECT_TRUE(std::ranges::is_sorted(records, {}, &SeenRecord::time));
    EXPECT_EQ(tracecmd_get_first_ts(input.get()), records[0].time);

    SeenRecords backwards;
    EXPECT_EQ(tracecmd_iterate_events_reverse(input.get(), nullptr, 0, collect_record, &backwards, false), 0);
    EXPECT_TRUE(std::equal(records.begin(), records.end(), backwards.rbegin(), backwards.rend()));
    for (const SeenRecord& expected : backwards) {
        int cpu = -1;
        tep_record* record = tracecmd_read_at(input.get(), expected.offset, &cpu);
        ASSERT_NE(record, nullptr);
        EXPECT_EQ(seen_record(input.get(), record, cpu), expected);
        tracecmd_free_record(record);
    }
    EXPECT_EQ(tracecmd_read_at(input.get(), 0, nullptr), nullptr);
    EXPECT_EQ(tracecmd_read_at(input.get(), records[0].offset + 1'000'000, nullptr), nullptr);
}

TEST(TraceCmd, AnIterationThatIsStoppedGoesOn) {
    const Input input = open_sample("x86-7.2.dat");
    SeenRecords records;
    const auto take_one = [](tracecmd_input* own, tep_record* record, int cpu, void* data) {
        return collect_record(own, record, cpu, data) + 7;
    };
    while (tracecmd_iterate_events(input.get(), nullptr, 0, take_one, &records) == 7) continue;
    EXPECT_EQ(records, iterated(input));
}

TEST(TraceCmd, CpusFiltersAndFollowersPickRecords) {
    const Input input = open_sample("x86-7.2.dat");
    const SeenRecords all = iterated(input);
    cpu_set_t cpus;
    CPU_ZERO(&cpus);
    CPU_SET(2, &cpus);
    EXPECT_EQ(iterated(input, &cpus), records_where(all, [](const auto& one) { return one.cpu == 2; }));

    EXPECT_EQ(tracecmd_filter_add(input.get(), "no_such_event", false), nullptr);
    ASSERT_NE(tracecmd_filter_add(input.get(), "sched_waking", true), nullptr);
    SeenRecords followed;
    EXPECT_EQ(tracecmd_follow_event(input.get(), "sched", "no_such_event", collect_followed, &followed), -1);
    ASSERT_EQ(tracecmd_follow_event(input.get(), "sched", "sched_switch", collect_followed, &followed), 0);
    EXPECT_EQ(iterated(input), records_where(all, [](const auto& one) { return one.event != "sched_waking"; }));
    EXPECT_EQ(followed, records_where(all, [](const auto& one) { return one.event == "sched_switch"; }));
}

TEST(TraceCmd, SeveralHandlesAreMergedWithTheirOffsets) {
    const Input early = open_sample("x86-7.2.dat");
    const Input late = open_sample("x86-7.2.dat");
    const SeenRecords once = iterated(early);
    tracecmd_iterate_reset(early.get());
    tracecmd_add_ts_offset(late.get(), 1);
    std::array handles{early.get(), late.get()};
    SeenRecords both;
    EXPECT_EQ(tracecmd_iterate_events_multi(handles.data(), 2, collect_record, &both), 0);
    ASSERT_EQ(both.size(), 2 * once.size());
    EXPECT_EQ(both.back().time, once.back().time + 1);
    EXPECT_EQ(both.back().cpu, once.back().cpu + 4);
    EXPECT_EQ(tracecmd_map_vcpus(handles.data(), 2), 0);
}

TEST(TraceCmd, ARecordOutlivesItsHandleWhichClosesItsDescriptor) {
    const int descriptor = open(TESTDATA "/x86-7.2.dat", O_RDONLY);
    Input input{tracecmd_open_fd(descriptor, TRACECMD_FL_LOAD_NO_PLUGINS), tracecmd_close};
    tep_record* record = tracecmd_read_cpu_first(input.get(), 1);
    const std::string payload = seen_record(input.get(), record, 1).payload;
    input.reset();
    EXPECT_EQ(std::memcmp(record->data, payload.data(), payload.size()), 0);
    EXPECT_EQ(fcntl(descriptor, F_GETFD), -1);
    tracecmd_free_record(record);
}

TEST(TraceCmd, LossesAreFollowed) {
    const Input input = open_sample("golden/s390x-overrun.dat");
    SeenRecords after_losses;
    tracecmd_follow_missed_events(input.get(), collect_followed, &after_losses);
    iterated(input);
    ASSERT_FALSE(after_losses.empty());
    tep_record* record = tracecmd_read_at(input.get(), after_losses[0].offset, nullptr);
    EXPECT_NE(record->missed_events, 0);
    tracecmd_free_record(record);
}

TEST(TraceCmd, ACutFileGivesWhatIsIntactAndThenFails) {
    const std::filesystem::path cut = testing::TempDir() + "tracecmd-cut-" + std::to_string(getpid());
    std::filesystem::copy_file(TESTDATA "/x86-7.2-v6.dat", cut);
    std::filesystem::resize_file(cut, std::filesystem::file_size(cut) - 4096);
    const Input input = open_sample(cut);
    std::filesystem::remove(cut);
    SeenRecords records;
    EXPECT_EQ(tracecmd_iterate_events(input.get(), nullptr, 0, collect_record, &records), -1);
    EXPECT_GT(records.size(), 50U);
    EXPECT_LT(records.size(), iterated(open_sample("x86-7.2-v6.dat")).size());
}

TEST(TraceCmd, SaysWhyAFileDoesNotOpen) {
    EXPECT_EQ(open_sample("missing.dat"), nullptr);
    EXPECT_EQ(errno, ENOENT);
    EXPECT_EQ(open_sample("README.md"), nullptr);
    EXPECT_EQ(errno, EINVAL);
}

}  // namespace
