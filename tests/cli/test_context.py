"""What a record owes to its neighbours survives a selection: stacks, names, leaf calls and self time."""

import re
import shlex

import pytest
from builders import CALL, RETURN, SECOND, STACK, TICK, TOCK, Recording, micros, switch, tick_numbers, wake
from harness import document, objects, run, text
from samples import HARD_IRQ, READ, SOFT_IRQ, VERIFY, graph


@pytest.mark.parametrize(
    ("flags", "kept"),
    [
        ("-F 'tick: n == 1'", [0, 5]),
        ("-F 'tick: n == 2'", [1, 4]),
        ("-F tock", [2, 3]),
        ("-v -F tick", [2, 3]),
        ("-v -F tock", [0, 1, 4, 5]),
        ("-v -F kernel_stack", [0, 1, 2]),
        ("-F kernel_stack", [3, 4, 5]),
        ("-I", [0, 1, 4, 5]),
        ("-S", [0, 2, 3, 5]),
    ],
)
def test_a_stack_goes_with_the_event_of_its_context(save, tmp_path, flags, kept):
    events = [TICK(1), TICK(2, flags=SOFT_IRQ), TOCK(3, "a", flags=HARD_IRQ)]
    events += [STACK(1, [READ], flags=context) for context in (HARD_IRQ, SOFT_IRQ, 0)]
    # Each on a page of its own.
    selected = [save(Recording([[micros(event) for event in enumerate(events)]])), *shlex.split(flags)]
    times = [SECOND + 1000 * n for n in kept]
    assert list(map(int, re.findall(r" 1\.(\d{6}): ", text("report", *selected)))) == kept
    assert [event["ts"] for event in objects("export", *selected)] == times
    assert [row["ts"] for row in objects("subbuf", "--json", *selected) if row["kind"] == "data"] == times
    assert document("stats", *selected)["events"] == len(kept)
    run("cut", *selected, "-o", tmp_path / "part.dat")
    assert [event["ts"] for event in objects("export", tmp_path / "part.dat")] == times


@pytest.mark.parametrize("teller", [switch(10, 40), switch(40, 10)], ids=["next", "previous"])
@pytest.mark.parametrize(
    "flags", ["--comm doe", "--cpu 1", "--pid 40 -F tick", "-v -F sched", """-F 'tick: COMM == "doe"'"""]
)
def test_a_name_that_only_a_dropped_event_tells(save, teller, flags):
    selected = [save(Recording([[micros((0, teller))], [micros((5, TICK(7, pid=40)))]])), *shlex.split(flags)]
    assert re.search(r"doe-40 .* n=7", text("report", *selected))
    assert objects("export", *selected)[-1]["comm"] == "doe"
    assert "doe" in [task["comm"] for task in document("stats", *selected)["tasks"]]


@pytest.mark.parametrize("flags", ["--cpu 1", "-F tick", "--pid 20"])
def test_a_cut_keeps_a_name_that_only_a_dropped_event_tells(save, tmp_path, flags):
    own = micros((5, TICK(7, pid=40)), (6, wake(20, by=40)))
    path = save(Recording([[micros((0, switch(10, 40)))], [own]]))
    run("cut", path, *flags.split(), "-o", tmp_path / "part.dat")
    assert "doe-40" in text("report", path, *flags.split())
    assert "doe-40" in text("report", tmp_path / "part.dat")


def test_the_graph_shows_no_change_of_task_that_did_not_happen(save):
    calls = [one for pid in (10, 20, 30) for one in (CALL(READ, 0, pid=pid), RETURN(READ, 0, 0, 0, 1, 2, pid=pid))]
    command = ["report", "--layout", "kernel", save(Recording([[micros(*enumerate(calls))]]))]
    whole, part = (re.findall(r"(\w+)-\d+ +=> +(\w+)", text(*command, *flags)) for flags in ([], ["--pid", "10,30"]))
    assert whole == [("ant", "bee"), ("bee", "cat")]
    assert set(part) <= set(whole)


def test_comm_finds_the_idle_task_by_the_name_that_is_shown(save):
    path = save(Recording([[micros((0, TICK(1, pid=0)), (1, TICK(2)))]]))
    assert "<idle>-0" in text("report", path)
    assert tick_numbers(text("report", path, "--comm", "<idle>")) == [1]


def leaf(between):
    leave = RETURN(VERIFY, 0, 0, 0, SECOND, SECOND + 2000)
    return Recording([[micros((0, CALL(VERIFY, 0)), (1, between), (2, leave))]])


@pytest.mark.parametrize(
    ("between", "flags", "is_folded"),
    [
        (TICK(1, pid=20), "", False),
        (TICK(1, pid=20), "--pid 10", True),
        (TICK(1), "-v -F tick", False),
        (TICK(1, flags=HARD_IRQ), "-I", False),
    ],
)
def test_a_call_with_an_event_inside_is_no_leaf(save, between, flags, is_folded):
    shown = text("report", save(leaf(between)), *flags.split())
    assert ("rw_verify();" in shown, "rw_verify() {" in shown) == (is_folded, not is_folded)


@pytest.mark.parametrize("layout", ["trace-cmd", "kernel"])
def test_a_caller_is_no_leaf_without_its_callees(save, layout):
    events = [CALL(READ, 0), CALL(VERIFY, 1), RETURN(VERIFY, 0, 1, 0, 1, 2), RETURN(READ, 0, 0, 0, 0, 3)]
    path, rule = save(Recording([[micros(*enumerate(events))]])), "funcgraph_entry,funcgraph_exit: depth == 1"
    shown = text("report", path, "--layout", layout, "-v", "-F", rule)
    assert ("vfs_read() {" in shown, "rw_verify" in shown) == (True, False)


@pytest.mark.parametrize("rule", ["funcgraph_exit: depth == 0", "fgraph_retaddr_entry: depth == 0"])
def test_self_time_leaves_out_callees_that_are_not_selected(save, rule):
    path = save(graph())
    (row,) = document("stats", path, "-F", rule)["functions"]
    assert [row[key] for key in ("name", "calls", "total_ns", "self_ns")] == ["vfs_read", 1, 20_000, 15_000]
    (line,) = text("stats", path, "--folded", "-F", rule).splitlines()
    assert line.endswith("vfs_read 15000")


def test_a_folded_stack_keeps_callers_that_are_not_selected(save):
    (line,) = text("stats", save(graph()), "--folded", "-F", 'funcgraph_exit: func == "fsnotify"').splitlines()
    assert line.endswith("vfs_read;fsnotify 3000")
