"""The picture of a window."""

import random
import xml.etree.ElementTree as ET

import pytest
from builders import SECOND, SWITCH, TICK, X86, micros, switch, wake
from harness import TESTDATA, document, error, run
from simulation import Machine
from span_builders import ENTER_READ, EXIT_READ, SOFT_ENTRY, SOFT_EXIT, mark


def slices(lane, kind):
    return [one for row in lane["rows"] for one in row["slices"] if one["kind"] == kind]


def stretches(lane, kind):
    """(name, start, end), in microseconds."""
    return [
        (one["name"], (one["start_ts"] - SECOND) // 1000, (one["end_ts"] - SECOND) // 1000)
        for one in slices(lane, kind)
    ]


def filled(lane, kind):
    return sum(one.get("filled_ns", one["end_ts"] - one["start_ts"]) for one in slices(lane, kind))


def picture(*arguments):
    """Parsed, which also shows that it is well formed."""
    svg = run("timeline", *arguments).stdout
    assert len(svg) < 2 << 20
    root = ET.fromstring(svg)
    static = {"svg", "style", "defs", "pattern", "marker", "circle", "path", "rect", "text", "title"}
    assert {element.tag.partition("}")[2] for element in root.iter()} <= static
    return root


def texts(root, tag):
    return [element.text for element in root.iter(f"{{http://www.w3.org/2000/svg}}{tag}")]


@pytest.fixture
def scene(machine):
    first = [(0, switch(0, 10)), (10, SOFT_ENTRY(1)), (12, wake(20, cpu=1)), (14, SOFT_EXIT(1)), (20, mark("hello"))]
    second = [
        (5, switch(0, 30)),
        (30, switch(30, 20)),
        (32, mark("B|20|frame", 20)),
        (34, ENTER_READ(0, 3, 0, 1, pid=20)),
    ]
    second += [(38, EXIT_READ(0, 1, pid=20)), (40, mark("E", 20)), (50, switch(20, 0, 2))]
    return machine([micros(*first), micros((80, switch(10, 0)), (100, TICK(0)), lost=3)], second)


def test_lanes_hold_what_happened(scene):
    result = document("timeline", scene, "--to", "+60us", "--comm", "bee", "--of", "syscall")
    first, second, bee = result["lanes"]
    assert [lane["name"] for lane in result["lanes"]] == ["CPU 0", "CPU 1", "bee-20"]
    assert stretches(first, "soft_irq") == [("TIMER", 10, 14)]
    assert stretches(first, "message") == [("hello", 20, 20)]
    assert stretches(first, "lost") == [(None, 20, 80)]
    assert stretches(second, "unknown") == [(None, 0, 5)]
    assert stretches(second, "task") == [("cat", 5, 30), ("bee", 30, 50)]
    assert stretches(bee, "running") == [("running", 30, 50)]
    # Its wait, its marker and its call may each have ended among the events that CPU 0 lost.
    assert stretches(bee, "waiting") == stretches(bee, "marker") == result["arrows"] == []


def test_a_task_has_its_states_markers_spans_and_arrows(machine):
    second = [
        (0, switch(0, 30)),
        (30, switch(30, 20)),
        (32, mark("B|20|frame", 20)),
        (34, ENTER_READ(0, 3, 0, 1, pid=20)),
    ]
    second += [(38, EXIT_READ(0, 1, pid=20)), (40, mark("E", 20)), (50, switch(20, 0, 2)), (60, TICK(0))]
    path = machine([(0, switch(0, 10)), (12, wake(20, cpu=1))], second)
    result = document("timeline", path, "--pid", 20, "--of", "syscall")
    found = [stretches(result["lanes"][2], kind) for kind in ("waiting", "blocked", "marker", "span")]
    assert found == [[("waiting", 12, 30)], [("blocked", 50, 60)], [("frame", 32, 40)], [("read", 34, 38)]]
    assert [(one["from_lane"], one["to_lane"], one["text"]) for one in result["arrows"]] == [
        (0, 1, "ant-10 wakes bee-20")
    ]
    # A window in which nothing happens still shows what goes on.
    quiet = document("timeline", path, "--from", "+20us", "--for", "2us", "--cpu", 1)
    assert [stretches(lane, "task") for lane in quiet["lanes"]] == [[("cat", 0, 22)]]
    root = picture(path, "--pid", 20)
    assert {"CPU 0", "bee-20", "wake-up", "blocked", "cat-30, 30.000 us"} <= set(texts(root, "text"))
    assert "waiting\n18.000 us from 1.000012000" in texts(root, "title")


def test_a_call_that_never_returns_ends_with_its_task(machine):
    events = [(0, switch(0, 20)), (5, ENTER_READ(0, 3, 0, 1, pid=20)), (9, switch(20, 0, 0x20))]
    events.append((99, EXIT_READ(0, 0, pid=30)))
    assert stretches(document("timeline", machine(events), "--of", "syscall")["lanes"][1], "span") == [("read", 5, 9)]


@pytest.mark.parametrize("seed", range(3))
def test_merged_slices_keep_all_time(save, seed):
    machine = Machine(seed, [], steps=30000)
    result = document("timeline", save(machine.recording()), "--pid", 20)
    *cpus, bee = result["lanes"]
    assert any("count" in one for lane in cpus for one in slices(lane, "task"))
    assert [filled(lane, "task") for lane in cpus] == [machine.cpu_times[cpu, True] for cpu in range(len(cpus))]
    assert filled(bee, "sleeping") == machine.task_times[20, "sleeping"]
    assert len(result["arrows"]) < result["wakeups"] == sum(wait.pid == 20 for wait in machine.waits)


def test_many_busy_cpus_stay_under_the_limit(machine):
    chance = random.Random(1)
    pids = [chance.randrange(1, 40) for _ in range(901)]
    switches = [
        (7 * n + chance.randrange(6), SWITCH("a", pids[n], 120, 0, f"t{pids[n + 1]}", pids[n + 1], 120))
        for n in range(900)
    ]
    pages = [micros(*switches[at : at + 50]) for at in range(0, 900, 50)]
    built = [lambda _, page=page: page for page in (one(X86) for one in pages)]
    root = picture(machine(*[built] * 256), "-q")
    assert {"CPU 0", "CPU 252"} <= set(texts(root, "text"))
    assert len(texts(root, "title")) >= 256


def test_text_from_a_trace_stays_text(machine):
    evil = b"</text><script>&\x1b\xff\xef\xbf\xbf]]>"
    name = '<a b="c">&'
    events = [(0, SWITCH("x", 0, 120, 0, name, 77, 120)), (1, mark(b"B|77|" + evil, 77)), (2, mark(evil, 77))]
    root = picture(machine([*events, (90, mark("E", 77))], name="<b>&.dat"), "--pid", 77)
    assert f"{name}-77" in texts(root, "text")
    assert any(text.startswith("</text><script>&\\x1b\\xff\ufffd]]>") for text in texts(root, "text"))


@pytest.mark.parametrize("name", ["x86-6.1rt.dat", "s390x-6.1.dat"])
@pytest.mark.parametrize("window", ["", "--from +5ms --for 1ms", "--from +5ms --for 3ns", "--for 0"])
def test_any_window_of_a_recording_is_drawn(name, window):
    assert "CPU 0" in texts(picture(TESTDATA / name, *window.split()), "text")


def test_a_file_is_written_only_where_that_is_safe(scene, tmp_path):
    output = tmp_path / "a.svg"
    run("timeline", scene, "-o", output)
    assert output.read_bytes() == run("timeline", scene).stdout
    assert "--force" in error("timeline", scene, "-o", output)
    run("timeline", scene, "-o", output, "--force")
    assert "does not write .png" in error("timeline", scene, "-o", tmp_path / "a.png")
    before = scene.read_bytes()
    (tmp_path / "link.svg").symlink_to(scene)
    error("timeline", scene, "-o", tmp_path / "link.svg", "--force")
    assert scene.read_bytes() == before


def test_a_trace_with_nothing_to_draw_says_what_to_record(machine):
    assert "trace-cmd record -e sched" in error("timeline", machine([(0, TICK(0))]))
