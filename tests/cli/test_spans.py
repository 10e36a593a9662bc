"""Each kind of span, and the views that `latency` has of them."""

import re
import shlex
from collections import Counter, defaultdict

import pytest
import samples
from builders import FUNCTIONS, TICK, WAKEUP, micros, switch, wake
from harness import TESTDATA, document, error, objects, run, text
from samples import HARD_IRQ, READ, SOFT_IRQ, VERIFY
from simulation import Machine
from span_builders import (
    COMPLETE,
    ENTER_READ,
    EXIT,
    EXIT_READ,
    IRQ_ENTRY,
    IRQ_EXIT,
    ISSUE,
    REQUEUE,
    SOFT_ENTRY,
    SOFT_EXIT,
    TIMER_ENTRY,
    TIMER_EXIT,
    WORK_END,
    WORK_START,
    enter,
    mark,
    uname,
)

DISK = 254 << 20 | 16


def listed(path, kind, *flags):
    return objects("latency", path, "--of", kind, "--list", "--json", *flags)


def spans(path, kind, *flags):
    """(name, microseconds), in the order of their ends."""
    return [(span["name"], span["duration_ns"] // 1000) for span in listed(path, kind, *flags)]


def groups(path, *flags):
    return {
        " ".join(row["key"]): (row["count"], row["total_ns"]) for row in document("latency", path, *flags)["groups"]
    }


@pytest.mark.parametrize("name", ["x86-7.2.dat", "x86-6.1rt.dat", "s390x-6.1.dat", "arm32-6.12.dat"])
def test_soft_interrupts_agree_with_a_count_from_the_report(name):
    entered, expected = {}, defaultdict(list)
    pattern = r"-(\d+) +\[(\d+)\].* (\d+)\.(\d{9}): softirq_(entry|exit): .*action=(\w+)"
    for pid, cpu, seconds, fraction, side, action in re.findall(pattern, text("report", "-t", TESTDATA / name)):
        if side == "entry":
            entered[pid, cpu] = int(seconds + fraction)
        else:
            expected[action].append(int(seconds + fraction) - entered.pop((pid, cpu)))
    assert len(expected) > 1
    assert groups(TESTDATA / name, "--of", "softirq") == {key: (len(own), sum(own)) for key, own in expected.items()}


def test_system_calls_agree_with_a_count_from_the_export():
    path, entered, expected = TESTDATA / "x86-7.2-padding.dat", {}, []
    for event in objects("export", path, "-F", "raw_syscalls"):
        if event["event"] == "sys_enter":
            entered[event["pid"]] = event["ts"]
        elif event["pid"] in entered:
            expected.append((event["pid"], entered.pop(event["pid"]), event["ts"]))
    assert len(expected) == 8
    assert [(span["pid"], span["start_ts"], span["end_ts"]) for span in listed(path, "syscall")] == expected


@pytest.mark.parametrize(
    ("architecture", "number", "name"),
    [("x86_64", 257, "openat"), ("aarch64", 56, "openat"), ("s390x", 288, "openat"), ("vax", 257, "syscall_257")],
)
def test_a_number_is_named_for_the_traced_architecture(machine, architecture, number, name):
    path = machine([(0, enter(number)), (7, EXIT(number, -2))], options=uname(architecture))
    done = run("latency", path, "--of", "syscall", "--list")
    if b"no libseccomp" in done.stderr:
        name = f"syscall_{number}"
    assert re.fullmatch(rf" +1\.000000000 +7\.000 us \[000\] ant-10 +{name}\(.*\) = -1 ENOENT\n", done.stdout.decode())


@pytest.mark.parametrize("families", ["raw", "named", "both", "both, one exit"])
def test_a_call_counts_once_with_raw_and_named_events(machine, families):
    entries = {"raw": [enter(0, 3, 0x1000, 64)], "named": [ENTER_READ(0, 3, 0x1000, 64)]}
    exits = {"raw": [EXIT(0, 12)], "named": [EXIT_READ(0, 12)], "both, one exit": [EXIT(0, 12)]}
    events = [(0, one) for one in entries.get(families, entries["raw"] + entries["named"])]
    events += [(5, one) for one in exits.get(families, exits["raw"] + exits["named"])]
    (call,) = listed(machine(events, options=uname("x86_64")), "syscall", "-q")
    assert call["duration_ns"] == 5000
    assert call["text"] == "read(3, 0x1000, 64) = 12" or call["name"] == "syscall_0"


def test_calls_follow_their_task_and_go_by_error(machine):
    path = machine(
        [(0, ENTER_READ(0, 3, 0, 1)), (1, ENTER_READ(0, 4, 0, 1, pid=20)), (4, EXIT_READ(0, -11, pid=20))],
        [(0, TICK(0)), (9, EXIT_READ(0, 1)), (10, ENTER_READ(0, 3, 0, 1))],
    )
    assert groups(path, "--of", "syscall", "--by", "comm,error,fd") == {
        "ant ok 3": (1, 9000),
        "bee EAGAIN 4": (1, 3000),
    }
    assert groups(path, "--of", "syscall", "--by", "end.ret", "--cpu", 1) == {"1": (1, 9000)}
    assert document("latency", path, "--of", "syscall")["unpaired"] == 1


def test_interrupts_have_their_handlers_names(machine):
    first = [(0, IRQ_ENTRY(5, "disk\0")), (4, IRQ_EXIT(5, 1)), (6, TIMER_ENTRY(236)), (7, TIMER_EXIT(236))]
    second = [(1, IRQ_ENTRY(5, "net\0")), (3, IRQ_EXIT(5, 1))]
    assert spans(machine(first, second), "irq") == [("net", 2), ("disk", 4), ("local_timer", 1)]


def test_requests_pair_by_device_and_sector_and_a_flush_ends_at_minus_one(machine):
    issues = [(0, ISSUE(DISK, 0, 0, "FF")), (1, ISSUE(DISK, 0, 8, "R")), (2, ISSUE(DISK + 16, 0, 8, "R"))]
    ends = [(0, TICK(0)), (5, COMPLETE(DISK + 16, 0, 8, "R")), (8, COMPLETE(DISK, 0, 8, "R"))]
    path = machine(issues, [*ends, (20, COMPLETE(DISK, 2**64 - 1, 0, "FF"))])
    assert spans(path, "block") == [("254,32", 3), ("254,16", 7), ("254,16", 20)]
    assert groups(path, "--of", "block") == {"254,16": (2, 27000), "254,32": (1, 3000)}
    assert list(groups(path, "--of", "block", "--by", "start.dev,rwbs")) == ["254,16 FF", "254,16 R", "254,32 R"]


def test_a_request_can_be_requeued_and_complete_in_parts(machine):
    events = [(0, ISSUE(DISK, 8, 16, "W")), (1, REQUEUE(DISK, 8, 16, "W")), (10, ISSUE(DISK, 8, 16, "W"))]
    path = machine([*events, (12, COMPLETE(DISK, 8, 8, "W")), (15, COMPLETE(DISK, 16, 8, "W"))])
    assert spans(path, "block") == [("254,16", 5)]


def test_work_items_have_their_functions(machine):
    events = [(0, WORK_START(1, READ)), (1, WORK_START(2, VERIFY, pid=20)), (3, WORK_END(2, VERIFY, pid=20))]
    assert spans(machine([*events, (9, WORK_END(1, READ))]), "workqueue") == [("rw_verify", 2), ("vfs_read", 9)]


def test_markers_nest_in_each_thread(machine):
    events = [(0, mark("B|10|frame")), (1, mark("B|10|io", 20)), (2, mark("B|10|a|b")), (3, mark("hello"))]
    path = machine([*events, (5, mark("E|10")), (7, mark("E", 20)), (8, mark("E|10")), (9, mark("E|10"))])
    assert spans(path, "marker") == [("a|b", 3), ("io", 6), ("frame", 8)]
    assert spans(path, "marker", "--over", "6us") == [("frame", 8)]


def test_text_from_a_trace_stays_text(machine):
    path = machine([(0, mark(b'B|10|\x1b[2J"\xff\nx')), (1, mark("E"))])
    for flags in [], ["--list"], ["--baseline", path]:
        assert '\\x1b[2J"\\xff\\x0' in text("latency", path, "--of", "marker", *flags)
    assert spans(path, "marker") == [('\x1b[2J"\ufffd\nx', 1)]


@pytest.mark.parametrize(
    ("kind", "pattern"), [("timerlat", r"timer_latency +(\d+) ns"), ("osnoise", r": +\d+ +(\d+) ")]
)
def test_the_tracers_own_figures_are_those_of_the_kernels_text(kind, pattern):
    path = next((TESTDATA / "golden").glob(f"*-{kind}.dat"))
    figures = re.findall(pattern, path.with_suffix(".kernel.txt").read_text())
    assert len(figures) == 3
    scale = 1000 if kind == "osnoise" else 1
    assert [span["duration_ns"] for span in listed(path, kind)] == [scale * int(one) for one in figures]


def test_a_worst_call_has_its_callers_and_children(save):
    outer, inner, _ = document("latency", save(samples.graph()), "--of", "function")["worst"]
    assert (outer["text"], outer["latency_ns"], outer["self_ns"], outer["callers"]) == ("vfs_read", 20000, 15000, [])
    assert [(child["name"], child["total_ns"]) for child in outer["children"]] == [
        ("fsnotify", 3000),
        ("rw_verify", 2000),
    ]
    assert (inner["text"], inner["callers"], inner["children"]) == ("fsnotify", ["vfs_read"], [])


@pytest.mark.parametrize("seed", range(3))
def test_calls_agree_with_the_export_and_with_stats(save, seed):
    path = save(Machine(seed, ["graph"]).recording())
    expected, names = defaultdict(list), {address: name for name, address in FUNCTIONS.items()}
    for event in objects("export", path, "-F", "funcgraph_exit"):
        expected[names[int(str(event["fields"]["func"]), 0)]].append(
            event["fields"]["rettime"] - event["fields"]["calltime"]
        )
    result = document("latency", path, "--of", "function", "--top", 40)
    assert groups(path, "--of", "function") == {name: (len(own), sum(own)) for name, own in expected.items()}
    for case in result["worst"]:
        assert case["self_ns"] + sum(child["total_ns"] for child in case["children"]) == case["latency_ns"]
    for row in document("stats", path)["functions"]:
        own = expected[row["name"]]
        assert (row["max_ns"], row["mean_ns"]) == (max(own), (sum(own) + len(own) // 2) // len(own))


@pytest.mark.parametrize("kind", ["syscall", "softirq", "block", "marker"])
def test_a_span_across_lost_events_is_set_aside(machine, kind):
    start, end = {
        "syscall": (ENTER_READ(0, 3, 0, 1), EXIT_READ(0, 1)),
        "softirq": (SOFT_ENTRY(9), SOFT_EXIT(9)),
        "block": (ISSUE(DISK, 8, 8, "R"), COMPLETE(DISK, 8, 8, "R")),
        "marker": (mark("B|10|x"), mark("E")),
    }[kind]
    path = machine([micros((0, start), (2, end), (3, start)), micros((90, end), (91, start), (95, end), lost=7)])
    result = document("latency", path, "--of", kind)
    assert (result["count"], result["total_ns"], result["across_lost_events"]) == (2, 6000, 1)
    assert "1 across lost events" in error("latency", path, "--of", kind, "--list", status=0)


def test_a_worst_wakeup_says_why(machine):
    waker = [(0, switch(0, 10)), (8, SOFT_ENTRY(1)), (10, wake(20, flags=SOFT_IRQ))]
    waker += [(12, wake(20, WAKEUP, cpu=1, flags=SOFT_IRQ)), (13, SOFT_EXIT(1))]
    target = [(0, switch(0, 30)), (20, SOFT_ENTRY(9, pid=30)), (22, IRQ_ENTRY(5, "net\0", pid=30, flags=HARD_IRQ))]
    target += [(25, IRQ_EXIT(5, 1, pid=30, flags=HARD_IRQ)), (30, SOFT_EXIT(9, pid=30)), (35, switch(30, 0))]
    path = machine(waker, [*target, (110, switch(0, 20))])
    (case,) = document("latency", path)["worst"]
    assert case["waker"] == {
        "pid": 10,
        "comm": "ant",
        "prio": 120,
        "cpu": 0,
        "context": "softirq",
        "interrupt": "TIMER",
    }
    (queue,) = case["queues"]
    assert (case["latency_ns"], case["waker_ns"]) == (100_000, 2000)
    assert [queue[f"{part}_ns"] for part in ("hard_irq", "soft_irq", "idle", "unknown")] == [3000, 7000, 75000, 0]
    assert [(turn["comm"], turn["ns"]) for turn in queue["tasks"]] == [("cat", 13000)]
    assert [(turn["pid"], turn["ns"]) for turn in case["ran_instead"]] == [(0, 75000), (30, 23000)]
    assert [(one["cpu"], one["start_ts"], one["ns"]) for one in case["silences"]] == [(1, 1_000_035_000, 75000)]
    shown = text("latency", path)
    assert re.search(r"ant-10 \(priority 120\) on CPU 0\n +from: +the soft interrupt TIMER", shown)
    assert "CPU 1 logged nothing from 1.000035000 to 1.000110000" in shown


@pytest.mark.parametrize(("by", "flags", "waker"), [(0, 0, None), (30, HARD_IRQ, None), (30, 0, 30), (0, SOFT_IRQ, 0)])
def test_a_waker_is_not_guessed_from_a_wakeup_that_was_handed_over(machine, by, flags, waker):
    path = machine([(0, wake(20, WAKEUP, by, flags=flags)), (5, switch(by, 20))])
    (case,) = document("latency", path)["worst"]
    assert (case["waker"] and case["waker"]["pid"]) == waker
    assert (case["text"] == "woken by ?") == (waker is None)


def test_a_task_that_is_woken_while_it_runs_is_not_left_waiting(machine):
    events = [(0, switch(0, 20)), (1, wake(20)), (2, wake(20, WAKEUP)), (3, wake(20)), (4, wake(20, WAKEUP))]
    assert document("latency", machine([*events, (5, switch(20, 10)), (6, wake(30))]))["unpaired"] == 1


def test_on_powerpc_only_a_raw_exit_tells_an_error(machine):
    named = [(0, ENTER_READ(0, 3, 0, 1)), (1, EXIT_READ(0, 2))]
    both = [(2, enter(0)), (2, ENTER_READ(0, 3, 0, 1)), (3, EXIT(0, -2)), (3, EXIT_READ(0, 2))]
    path = machine(named + both, options=uname("ppc64le"))
    assert [call["key"] for call in listed(path, "syscall", "--by", "error")] == [["?"], ["ENOENT"]]
    assert "= 2 (or ENOENT)" in text("latency", path, "--of", "syscall", "--list")


def test_a_window_that_misses_a_trace_is_pointed_out():
    assert "the window lies outside" in error("latency", TESTDATA / "x86-7.2.dat", "--from", 5000, status=0)


@pytest.mark.parametrize("what", ["", "--of softirq", "--of state", "--between hrtimer_start sched_switch --key CPU"])
def test_each_worst_case_has_a_command_that_draws_it(tmp_path, what):
    (case,) = document("latency", TESTDATA / "x86-7.2.dat", "--top", 1, *shlex.split(what))["worst"]
    command = shlex.split(case["timeline_command"])
    run(*command[1:], cwd=tmp_path)
    assert (tmp_path / command[-1]).read_text().startswith("<svg")
    drawn = document(*command[1:-2])
    assert drawn["first_ts"] <= case["start_ts"] <= case["end_ts"] <= drawn["last_ts"]


def test_a_baseline_stands_beside_the_trace_and_tasks_go_by_name(machine):
    before = machine([(0, wake(20)), (4, switch(10, 20)), (5, wake(40)), (6, switch(20, 40))], name="before.dat")
    after = machine([(0, wake(20)), (10, switch(10, 20))])
    result = document("latency", after, "--baseline", before)
    assert (result["before"]["count"], result["after"]["count"], result["by"]) == (2, 1, ["comm"])
    rows = [(row["key"], row["before"]["max_ns"], row["after"]["max_ns"]) for row in result["groups"]]
    assert rows == [(["bee"], 4000, 10000), (["doe"], 1000, None)]
    assert re.search(r"\nmax +4\.000 us +10\.000 us +\+150\.0%", text("latency", after, "--baseline", before))


def test_a_damaged_baseline_is_reported(save):
    whole = TESTDATA / "x86-7.2-v6.dat"
    short = save(whole.read_bytes()[:-4000], "short.dat")
    assert "short.dat" in error("latency", whole, "--baseline", short, status=1)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--of syscall", "trace-cmd record -e raw_syscalls"),
        ("--of block", "-e block_rq_issue -e block_rq_complete"),
        ("--of function", "-p function_graph"),
        ("--of timerlat --list", "-p timerlat"),
        ("--of softirqq", "there are wakeup, state, syscall"),
        ("--of softirq --by vex", "did you mean 'vec'"),
        ("--of wakeup --between softirq_entry softirq_exit", "give one"),
        ("--over fast", "fast"),
        ("--from +1ms --to +2ms --for 1ms", "not with both"),
    ],
)
def test_a_question_that_cannot_be_answered_says_why(flags, message):
    assert message in error("latency", TESTDATA / "x86-7.2.dat", *flags.split())


@pytest.mark.parametrize(
    "window", ["--from 1.000002 --for 3us", "--to 1.000005 --for 3US", "--from +2us --for 0.003ms"]
)
def test_a_window_can_be_given_by_its_length(machine, window):
    path = machine([(n, TICK(n)) for n in range(9)])
    assert re.findall(r"n=(\d)", text("report", path, *window.split())) == list("2345")
    assert re.findall(r"n=(\d)", text("report", path, "--for", "1us")) == list("01")


def test_stats_counts_by_several_fields_as_report_prints_them():
    path = TESTDATA / "x86-7.2.dat"
    expected = Counter(re.findall(r"\[00(\d)\].* softirq_entry: .*action=(\w+)", text("report", path)))
    values = document("stats", path, "-F", "softirq_entry", "--by", "cpu,vec")["values"]
    assert {tuple(row["key"]): row["count"] for row in values} == expected


@pytest.mark.parametrize(
    "numbers",
    [[3, 3, -7, 0], list(range(1000, 1200)), [n**3 for n in range(-90, 100)], list(range(-500, -300)), [-(2**31), 5]],
    ids=["few", "close", "wide", "negative", "least"],
)
def test_a_histogram_holds_each_value_in_its_bucket(machine, numbers):
    path = machine([(0, TICK(n)) for n in numbers])
    result = document("stats", path, "--histogram", "n")["histogram"]
    ordered = sorted(numbers)
    assert [result[key] for key in ("min", "p50", "max")] == [ordered[0], ordered[(len(ordered) - 1) // 2], ordered[-1]]
    assert result["mean"] == pytest.approx(sum(numbers) / len(numbers))
    assert sum(bucket["count"] for bucket in result["buckets"]) == len(numbers)
    assert len(result["buckets"]) >= min(len(set(numbers)), 6)
    for bucket in result["buckets"]:
        assert bucket["count"] == sum(bucket["from"] <= n <= bucket["to"] for n in numbers)


def test_stack_events_are_folded(save):
    assert text("stats", save(samples.functions()), "--folded") == "vfs_read;rw_verify 1\n"
