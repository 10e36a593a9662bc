"""The scheduler model behind `latency` and `report -w`, and pairs of any two events."""

import re
import shlex

import pytest
from builders import SCHEDULER_FORMATS, SWITCH, TICK, TOCK, WAKEUP, WAKEUP_NEW, Recording, micros, migrate, switch, wake
from harness import document, text
from samples import HARD_IRQ, SOFT_IRQ


@pytest.fixture
def trace(save):
    """Each CPU is a list of (microseconds, payload) pairs."""

    def pages(cpus):
        return [[micros(*events)] if events else [] for events in cpus]

    def write(*cpus, **instances):
        named = {name: pages(own) for name, own in instances.items()}
        return save(Recording(pages(cpus), formats=SCHEDULER_FORMATS, instances=named))

    return write


def waits(path, flags=""):
    """(pid, microseconds), the longest first."""
    result = document("latency", path, *shlex.split(flags))
    assert result["count"] == len(result["worst"])
    return [(case["pid"], case["latency_ns"] // 1000) for case in result["worst"]]


def parts(path, *flags):
    """Of the one wait, in microseconds: the waker's, the unknown, and by (pid, CPU)."""
    (case,) = document("latency", path, *flags)["worst"]
    turns = {(turn["pid"], turn["cpu"]): turn["ns"] // 1000 for turn in case["ran_instead"]}
    assert case["waker_ns"] + case["unknown_ns"] + 1000 * sum(turns.values()) == case["latency_ns"]
    return case["waker_ns"] // 1000, case["unknown_ns"] // 1000, turns


@pytest.fixture
def three_waits(trace):
    """bee waits 10 us for CPU 1, doe 20 us for CPU 0, and cat 30 us for CPU 1. All are woken on CPU 0."""
    first = [
        (0, wake(20, flags=HARD_IRQ)),
        (2, wake(20, WAKEUP, cpu=1, flags=HARD_IRQ)),
        (100, wake(40)),
        (103, wake(40, WAKEUP, flags=SOFT_IRQ)),
        (120, switch(10, 40, 0)),
        (200, wake(30, by=40)),
        (204, wake(30, WAKEUP, by=40, cpu=1)),
    ]
    return trace(first, [(0, switch(0, 30)), (10, switch(30, 20)), (230, switch(20, 30))])


BEE, DOE, CAT = (20, 10), (40, 20), (30, 30)


@pytest.mark.parametrize(
    ("flags", "picked"),
    [
        ("", [CAT, DOE, BEE]),
        ("--pid 20", [BEE]),
        ("--pid 10", []),
        ("--pid 40", [DOE]),
        ("--comm doe", [DOE]),
        ("--comm cat,bee", [CAT, BEE]),
        ("--cpu 1", [CAT, BEE]),
        ("--cpu 0", [DOE]),
        ("--cpu 0 --pid 20", []),
        ("-F 'sched_switch: CPU == 1'", [CAT, BEE]),
        ("-F 'sched_switch: prev_state == 0'", [DOE]),
        ("-F 'sched_waking: common_pid == 40'", [CAT]),
        ("-F 'sched_waking: pid == 20' -F 'sched_switch: next_pid == 30'", [CAT, BEE]),
        ("-F tick", []),
        ("-v -F tick", [CAT, DOE, BEE]),
        ("-v -F 'sched_waking: pid == 30'", [DOE, BEE]),
        ("-v -F 'sched_switch: next_pid == 20'", [CAT, DOE]),
        ("-I", [CAT, DOE]),
        ("-S", [CAT, BEE]),
    ],
)
def test_a_selection_picks_waits(three_waits, flags, picked):
    assert waits(three_waits, flags) == picked
    # `report -w` counts from sched_wakeup.
    lengths = [{BEE: 8, DOE: 17, CAT: 26}[wait] for wait in picked]
    summary = re.findall(r"imum Latency: (\d+)\.000", text("report", "-w", three_waits, *shlex.split(flags)))
    assert list(map(int, summary)) == ([max(lengths), min(lengths)] if picked else [])


def test_the_line_of_a_switch_has_its_latency_though_the_waker_is_not_shown(three_waits):
    assert re.findall(r"Latency: (\S+) usecs\n", text("report", "-w", three_waits, "--cpu", 1))[:2] == [
        "8.000",
        "26.000",
    ]


def test_selecting_a_waker_does_not_join_its_wakeup_to_a_later_switch(trace):
    events = [(0, wake(20)), (1, switch(30, 20)), (2, switch(20, 30, 0)), (900, switch(10, 20))]
    assert waits(trace(events), "--pid 10") == []
    assert waits(trace(events), "--pid 10,20") == [(20, 1)]


@pytest.mark.parametrize("flags", [[], ["--cpu", 2], ["--pid", 20], ["-F", "sched_waking"]], ids=str)
def test_a_wait_is_charged_to_each_queue_in_turn(trace, flags):
    path = trace(
        [(10, wake(20)), (12, migrate(20, 0, 1)), (15, wake(20, WAKEUP, cpu=1))],
        [(0, switch(0, 30)), (50, switch(30, 40)), (95, switch(40, 30))],
        [(0, switch(0, 50)), (90, migrate(20, 1, 2, by=50)), (97, switch(50, 20))],
    )
    assert parts(path, *flags) == (5, 0, {(30, 1): 35, (40, 1): 40, (50, 2): 7})


def test_a_move_that_was_not_recorded_is_charged_to_nobody(trace):
    waker = [(0, switch(0, 10)), (10, wake(20)), (15, wake(20, WAKEUP))]
    assert parts(trace(waker, [(0, switch(0, 30)), (50, switch(30, 20))])) == (5, 35, {})


def test_a_new_task_counts(trace):
    path = trace([(0, switch(0, 10)), (1, wake(40, WAKEUP_NEW)), (8, switch(10, 40))])
    assert parts(path) == (0, 0, {(10, 0): 7})
    assert "Latency: 7.000 usecs" in text("report", "-w", path)


@pytest.mark.parametrize("lag", [0, 1])
@pytest.mark.parametrize("flags", ["", "--between sched_waking sched_switch --key pid=next_pid"])
def test_events_that_two_instances_hold_count_once(trace, lag, flags):
    events = [(0, wake(20)), (10, switch(10, 20)), (20, switch(20, 10, 0)), (500, switch(10, 20))]
    path = trace(events, twin=[[(time + lag, payload) for time, payload in events]])
    assert waits(path, flags) == waits(path, f"{flags} --instance twin") == [(20, 10)]


def test_the_scheduler_may_be_in_any_instance(trace):
    assert waits(trace([(0, TICK(0))], own=[[(1, wake(20)), (5, switch(10, 20))]])) == [(20, 4)]
    assert waits(trace([(1, wake(20))], own=[[(0, TICK(0)), (5, switch(10, 20))]])) == [(20, 4)]


def test_each_end_of_a_pair_takes_a_condition_and_the_key_names_the_task(trace):
    events = [(0, switch(20, 30, 0)), (7, switch(30, 20, 1)), (10, switch(20, 30, 0)), (50, switch(30, 20, 0))]
    path = trace([*events, (53, switch(20, 30, 1))])
    preempted = "--key prev_pid=next_pid --between 'sched_switch: prev_state == 0'"
    assert waits(path, f"{preempted} sched_switch") == [(20, 40), (20, 7), (30, 3)]
    assert waits(path, f"{preempted} 'sched_switch: next_pid == 30'") == [(30, 3)]
    assert waits(path, f"{preempted} sched_switch --comm cat") == [(30, 3)]
    tasks = document("latency", path, *shlex.split(preempted), "sched_switch")["tasks"]
    assert [(task["comm"], task["count"]) for task in tasks] == [("bee", 2), ("cat", 1)]


def test_a_filter_does_not_pair_a_start_with_a_later_end(trace):
    path = trace([(0, TICK(1)), (3, TOCK(1, "a")), (10, TICK(1, flags=HARD_IRQ)), (90, TOCK(1, "b"))])
    pair = "--between tick tock --key n=id"
    assert waits(path, f"""{pair} -F 'tock: word == "b"'""") == [(10, 80)]
    assert waits(path, f"""{pair} -v -F 'tock: word == "a"' -I""") == []


def test_the_idle_tasks_of_two_cpus_are_not_counted_under_one_cpus_name(trace):
    def away(cpu, length):
        name = f"swapper/{cpu}"
        leave, back = SWITCH(name, 0, 120, 0, "bee", 20, 120, pid=0), SWITCH("bee", 20, 120, 1, name, 0, 120, pid=20)
        return [(0, TICK(0, pid=0)), (100 * cpu + 1, leave), (100 * cpu + 1 + length, back)]

    pair = ["--between", "sched_switch: prev_state == 0", "sched_switch", "--key", "prev_pid=next_pid"]
    tasks = document("latency", trace(away(0, 5), away(1, 9)), *pair)["tasks"]
    assert sum(task["count"] for task in tasks) == 2
    assert all(task["count"] == 1 for task in tasks if "/" in task["comm"])
