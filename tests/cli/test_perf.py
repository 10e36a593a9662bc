"""perf.data as an input, `counters`, and the faults of counters."""

import re

import pytest
from builders import FUNCTIONS, KERNELS, SECOND, SWITCH, TICK, WAKING, switch, tick_numbers, wake
from harness import TESTDATA, document, error, run, text
from perf_builders import CHAIN, READ, Event, PerfData, comm, finished_round, lost, sample, stat, stat_round, tracepoint
from samples import mixed

MS = 10**6
TICKS = tracepoint(TICK, 10)
LEADER, MEMBER = Event("cycles", 20, extras=READ), Event("instructions", 30, config=1, extras=READ)


def tick(n, cpu=0, **changes):
    return sample(TICKS, SECOND + 1000 * n, cpu, payload=TICK(n), **changes)


def counters(path, *flags):
    return {event["name"]: event for event in document("counters", path, *flags)["events"]}


@pytest.mark.parametrize("form", ["file", "pipe"])
@pytest.mark.parametrize("kernel", KERNELS[:4], ids=str)
def test_samples_come_out_in_time_order(save, kernel, form):
    records = [tick(0), tick(3), finished_round(), tick(4), tick(1, 1), tick(2, 1), finished_round(), tick(5, 1)]
    content = PerfData([TICKS], records, kernel).dat(form)
    report = text("report", save(content))
    assert tick_numbers(report) == list(range(6))
    assert re.findall(r"ant-10 +\[00(\d)\]", report) == list("011001")
    assert text("report", "-", input=content) == report


@pytest.mark.parametrize("size", [64, 72, 136, 200])
@pytest.mark.parametrize("form", ["file", "pipe"])
def test_attributes_of_any_size(save, form, size):
    assert tick_numbers(text("report", save(PerfData([TICKS], [tick(7)], attribute_size=size).dat(form)))) == [7]


def test_task_names_change_over_time(save):
    records = [comm(TICKS, SECOND, 10, "before"), tick(1), comm(TICKS, SECOND + 1500, 10, "after"), tick(2)]
    assert re.findall(r"(\w+)-10 ", text("report", save(PerfData([TICKS], records)))) == ["before", "after"]


def test_call_chains(save):
    event = tracepoint(TICK, 10, CHAIN)
    chain = [2**64 - 128, FUNCTIONS["rw_verify"] + 1, FUNCTIONS["vfs_read"] + 8]
    path = save(PerfData([event], [sample(event, SECOND, payload=TICK(1), chain=chain, period=3)]))
    assert re.findall(r"=> (\w+)", text("report", path)) == ["rw_verify", "vfs_read"]
    assert text("stats", path, "--folded").endswith("vfs_read;rw_verify 3\n")


def test_lost_records(save):
    path = save(PerfData([TICKS], [tick(0, 1), lost(TICKS, SECOND + 500, 1, 42), tick(1, 1)]))
    assert text("report", path).splitlines()[2] == "CPU:1 [42 EVENTS DROPPED]"
    assert document("info", path)["lost"] == 42
    assert document("check", path, status=1)["counts"] == {"lost_events": 1}


def test_selection_and_latency(save):
    waking, switches = tracepoint(WAKING, 20), tracepoint(SWITCH, 30)
    records = [sample(waking, SECOND, payload=wake(20)), tick(1), tick(2, 1), tick(3, 1)]
    path = save(
        PerfData([TICKS, waking, switches], [*records, sample(switches, SECOND + 9000, 1, payload=switch(10, 20))])
    )
    assert tick_numbers(text("report", path, "-F", "tick: n < 3", "--cpu", 1)) == [2]
    assert tick_numbers(text("report", path, "--from", "+2us")) == [2, 3]
    assert document("latency", path)["max_ns"] == 9000


def test_a_killed_recorder_leaves_readable_samples(save):
    event = Event("page-faults", 10, config=2)
    content = PerfData([event], [sample(event, SECOND + n, period=n) for n in (1, 2, 3)]).file(finished=False)
    done = run("report", save(content[:-4]), status=1)
    assert re.findall(rb"page-faults: +period=(\d)", done.stdout) == [b"1", b"2"]
    assert b"offset 0x" in done.stderr


def test_a_cut_pipe(save):
    content = PerfData([TICKS], [tick(0), tick(1), tick(2)]).pipe()
    assert tick_numbers(text("report", save(content[:-4]), status=1)) == [0, 1]


def test_a_sample_weighs_its_own_period(save):
    event = Event("page-faults", 10)
    path = save(PerfData([event], [sample(event, SECOND + n, n % 2, period=10**n) for n in range(3)]))
    faults = counters(path)["page-faults"]
    assert (faults["samples"], faults["value"]) == (3, 111)
    assert [(part["cpu"], part["value"]) for part in faults["cpus"]] == [(0, 101), (1, 10)]
    assert document("stats", path)["weight"] == 111


@pytest.mark.parametrize("form", ["file", "pipe"])
@pytest.mark.parametrize("kernel", KERNELS[:2], ids=str)
def test_group_reads(save, kernel, form):
    records = [
        sample(LEADER, SECOND, 0, read=(100, 50, {20: 10, 30: 1})),
        sample(LEADER, SECOND + 1, 1, read=(200, 100, {21: 30, 31: 4})),
        sample(LEADER, SECOND + 2, 0, read=(400, 200, {20: 70, 30: 6})),
    ]
    found = counters(save(PerfData([LEADER, MEMBER], records, kernel, grouped=True).dat(form)))
    keys = "value", "time_enabled", "time_running", "share", "scaled"
    assert [found["cycles"][key] for key in keys] == [100, 600, 300, 0.5, 200]
    assert [found["instructions"][key] for key in keys] == [10, 600, 300, 0.5, 20]
    assert sum(part["value"] for part in found["cycles"]["intervals"]) == 100


def rounds(*readings):
    """`perf stat record` of a group: each round is a list of (event, CPU, value, enabled, running)."""
    records = []
    for number, counts in enumerate(readings, 1):
        records += [*(stat(*count) for count in counts), stat_round(number * SECOND)]
    return PerfData([LEADER, MEMBER], records, grouped=True)


def test_intervals_of_perf_stat(save):
    path = save(rounds([(LEADER, 0, 10, MS, MS)], [(LEADER, 0, 25, 2 * MS, 2 * MS)]))
    cycles = counters(path)["cycles"]
    assert cycles["value"] == 25
    assert [(part["end_ts"], part["value"]) for part in cycles["intervals"]] == [(SECOND, 10), (2 * SECOND, 15)]


@pytest.mark.parametrize("elsewhere", [[], [(LEADER, 1, 0, 0, 0)]], ids=["missing", "zeros"])
def test_a_leader_on_fewer_cpus_than_its_member(save, elsewhere):
    path = save(
        rounds([(LEADER, 0, 7, SECOND, SECOND), *elsewhere, *((MEMBER, cpu, 5, SECOND, SECOND) for cpu in (0, 1))])
    )
    assert {name: event["value"] for name, event in counters(path).items()} == {"cycles": 7, "instructions": 10}
    assert document("check", path)["findings"] == []


def test_a_counter_that_never_ran_has_no_estimate(save):
    assert counters(save(rounds([(LEADER, 0, 0, MS, 0)])))["cycles"]["scaled"] is None


def reads(*times):
    records = [sample(LEADER, (n + 1) * SECOND, 1, read=(*pair, {21: n, 31: n})) for n, pair in enumerate(times)]
    return PerfData([LEADER, MEMBER], records, grouped=True)


@pytest.mark.parametrize(
    ("file", "kind", "event"),
    [
        (reads((900, 100), (800, 200)), "enabled_backwards", "cycles"),
        (reads((900, 500), (950, 400)), "running_backwards", "cycles"),
        (reads((100, 100), (200, 201)), "running_exceeds_enabled", "cycles"),
        (rounds([(MEMBER, 1, 1, 900, 100)], [(MEMBER, 1, 2, 800, 200)]), "enabled_backwards", "instructions"),
        (
            rounds([], [(LEADER, 1, 1, 500 * MS, MS), (MEMBER, 1, 1, 900 * MS, MS)]),
            "member_outlasts_leader",
            "instructions",
        ),
    ],
)
def test_counter_faults(save, file, kind, event):
    (finding,) = document("check", save(file), status=1)["findings"]
    assert (finding["kind"], finding["event"], finding["cpu"], finding["ts"]) == (kind, event, 1, 2 * SECOND)
    assert file.dat()[finding["offset"]] in (9, 76)


def test_reads_that_are_a_moment_apart_are_no_fault(save):
    path = save(rounds([(LEADER, 0, 1, 500 * MS, MS), (MEMBER, 0, 1, 501 * MS, MS)]))
    assert document("check", path)["findings"] == []


def test_multiplexed_counters_agree_with_perf_stat():
    path = TESTDATA / "perf-stat-multiplexed.data"
    events = document("counters", path)["events"][:3]
    assert [round(100 * event["share"], 2) for event in events] == [69.58, 70.42, 70.46]
    assert [event["scaled"] for event in events] == [8318472061, 8320619478, 8317842422]
    assert "69.58" in text("counters", path)


def test_each_cpu_is_scaled_by_its_own_share(save):
    path = save(rounds([(LEADER, 0, 100, 1000, 100), (LEADER, 1, 10, 1000, 1000)]))
    assert counters(path)["cycles"]["scaled"] == 1010


def test_a_big_endian_group_agrees_with_perf_stat():
    found = counters(TESTDATA / "perf-stat-group-s390x.data")
    assert [part["value"] for part in found["context-switches"]["cpus"]] == [1407, 1606]
    assert [part["value"] for part in found["page-faults"]["cpus"]] == [2487, 2352]


def test_varying_periods_agree_with_perf_script():
    stats = document("stats", TESTDATA / "perf-varying-period.data")
    assert (stats["events"], stats["weight"]) == (467, 4466)


def test_counters_needs_perf_data(save):
    assert "perf" in error("counters", save(mixed()))
