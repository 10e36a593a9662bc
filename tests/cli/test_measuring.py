"""`latency` and `stats`."""

import os
import shlex

import pytest
from builders import TICK, TOCK, WAKEUP, Recording, micros, statistics, switch, ticks, wake
from harness import TESTDATA, document, error, text
from samples import graph, mixed


@pytest.fixture
def latency(save):
    return lambda cpus, *flags, **changes: document("latency", save(Recording(cpus, **changes)), *flags)


def test_distribution(latency):
    result = latency([[micros((2000 * n, wake(20)), (2001 * n, switch(10, 20))) for n in range(1, 1001)]])
    assert (result["count"], result["min_ns"], result["mean_ns"], result["max_ns"]) == (1000, 1000, 500_500, 10**6)
    assert [result[key] for key in ("p50_ns", "p99_ns", "p999_ns")] == pytest.approx([500e3, 990e3, 999e3], rel=0.01)
    assert sum(bucket["count"] for bucket in result["histogram"]) == 1000
    assert [case["latency_ns"] for case in result["worst"][:2]] == [10**6, 999_000]


def test_the_worst_case_says_what_ran_instead_and_how_to_see_it(latency):
    result = latency(
        [[micros((0, wake(20)))], [micros((0, TICK(0)), (10, switch(10, 30)), (50, switch(30, 20)), (99, TICK(1)))]]
    )
    (worst,) = result["worst"]
    assert (worst["comm"], worst["pid"], worst["cpu"], worst["latency_ns"]) == ("bee", 20, 1, 50_000)
    assert [(task["comm"], task["ns"]) for task in worst["ran_instead"]] == [("cat", 40_000), ("ant", 10_000)]
    shown = text(*shlex.split(worst["command"])[1:]).splitlines()
    assert "sched_waking" in shown[1] and "==> bee:20" in shown[-1]


def test_waking_comes_before_wakeup(latency):
    both = latency([[micros((0, wake(20)), (3, wake(20, WAKEUP)), (10, switch(10, 20)))]])
    assert (both["start_event"], both["max_ns"]) == ("sched_waking", 10_000)
    # The format of sched_waking is in the file, as when it was not enabled.
    one = latency([[micros((3, wake(20, WAKEUP)), (10, switch(10, 20)))]])
    assert (one["start_event"], one["max_ns"]) == ("sched_wakeup", 7000)


@pytest.mark.parametrize("state", [0, 1], ids=["preempted", "asleep"])
def test_a_task_woken_while_it_runs_was_not_waiting(latency, state):
    again = [(895, wake(20))] if state else []
    events = [
        (0, wake(20)),
        (1, switch(20, 30, state)),
        *again,
        (900, switch(30, 20)),
        (901, wake(10)),
        (906, switch(20, 10)),
    ]
    assert latency([[micros(*events)]])["max_ns"] == 5000


def test_pairs_across_lost_events_are_set_aside(latency):
    pages = [micros((0, wake(20))), micros((500, switch(10, 20)), (600, wake(30)), (607, switch(20, 30)), lost=3)]
    result = latency([pages])
    assert (result["count"], result["max_ns"], result["across_lost_events"]) == (1, 7000, 1)


def test_so_are_pairs_during_the_loss_of_another_cpu(latency):
    pairs = micros((0, TICK(0)), (10, wake(20)), (90, switch(10, 20)), (600, wake(30)), (607, switch(20, 30)))
    result = latency([[pairs], [micros((0, TICK(0))), micros((500, TICK(1)), lost=True)]])
    assert (result["count"], result["max_ns"], result["set_aside"]) == (1, 7000, 1)


@pytest.mark.parametrize(("overrun", "counted"), [(9, 1), (0, 2)])
def test_pairs_before_every_cpu_has_data(latency, overrun, counted):
    pairs = micros((10, wake(20)), (90, switch(10, 20)), (600, wake(30)), (607, switch(20, 30)))
    result = latency([[pairs], [micros((500, TICK(1)))]], options=[statistics(0), statistics(1, overrun=overrun)])
    assert (result["count"], result["before_all_cpus"]) == (counted, 2 - counted)


def test_between_any_two_events(latency):
    events = micros(
        (0, TICK(1)), (1, TICK(2)), (5, TOCK(2, "a")), (20, TOCK(1, "b")), (21, TOCK(3, "c")), (22, TICK(4))
    )
    result = latency([[events]], "--between", "tick", "tock", "--key", "n=id")
    assert (result["count"], result["min_ns"], result["max_ns"], result["unpaired"]) == (2, 4000, 20_000, 1)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("", "sched_switch"),
        ("--between tick tik", "tick"),
        ("--between tick tock --key n", "'n'"),
        ("--key n", "--between"),
    ],
)
def test_latency_says_what_it_needs(save, flags, message):
    assert message in error("latency", save(Recording([[micros((0, TICK(1)), (1, TOCK(1, "a")))]])), *flags.split())


def test_stats_by_type_task_and_cpu(save):
    stats = document("stats", save(mixed()))
    assert (stats["events"], stats["rate"]) == (6, pytest.approx(3, rel=0.001))
    assert {row["event"]: row["count"] for row in stats["types"]} == {
        "tick": 3,
        "tock": 1,
        "sched_wakeup": 1,
        "sched_switch": 1,
    }
    assert [(row["comm"], row["count"]) for row in stats["tasks"]] == [("cat", 3), ("ant", 2), ("bee", 1)]
    assert {row["cpu"]: sum(row["activity"]) for row in stats["cpus"] if row["count"]} == {0: 3, 2: 3}


def test_stats_follow_the_selection(save):
    assert document("stats", save(Recording([ticks(10)])), "-F", "tick: n & 1", "--from", "+10us")["events"] == 10


def test_stats_by_a_field(save):
    path = save(Recording([[micros(*enumerate([TICK(-1), TICK(5), TICK(-1), TOCK(1, "a")]))]]))
    assert [(row["value"], row["count"]) for row in document("stats", path, "--by", "n")["values"]] == [
        ("-1", 2),
        ("5", 1),
    ]
    assert "'word'" in error("stats", path, "--by", "wrd")


def test_stats_time_functions(save):
    path = save(graph())
    times = {
        row["name"]: (row["calls"], row["total_ns"], row["self_ns"]) for row in document("stats", path)["functions"]
    }
    assert times == {"vfs_read": (1, 20_000, 15_000), "rw_verify": (1, 2000, 2000), "fsnotify": (1, 3000, 3000)}
    folded = sorted(line[line.index("vfs_read") :] for line in text("stats", path, "--folded").splitlines())
    assert folded == ["vfs_read 15000", "vfs_read;fsnotify 3000", "vfs_read;rw_verify 2000"]


@pytest.mark.parametrize("columns", [80, 200])
@pytest.mark.parametrize("command", ["stats", "latency"])
def test_tables_fit_the_terminal(command, columns):
    shown = text(command, "x86-7.2.dat", cwd=TESTDATA, env=os.environ | {"COLUMNS": str(columns)})
    assert max(len(line) for line in shown.splitlines() if "  traceevt " not in line) <= columns
