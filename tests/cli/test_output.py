"""Where the text goes: threads, pipes, full disks and terminals."""

import subprocess

import pytest
from builders import MARKER, SECOND, SWITCH, TICK, WAKING, Recording, micros, ticks, timed
from harness import TESTDATA, TOOL, on_terminal, run, text
from samples import READ

COMMANDS = ["report", "subbuf", "info", "check", "stats", "formats"]


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    path = tmp_path_factory.mktemp("large") / "trace.dat"
    path.write_bytes(Recording([ticks(150, 200, first=cpu * 77) for cpu in range(3)]).dat("zlib"))
    return path


@pytest.mark.parametrize(
    "command", ["report", "report --ts-diff --deltas", "report --layout kernel", "subbuf", "stats"]
)
def test_threads_do_not_change_the_output(large, command):
    assert len({text(*command.split(), large, "--threads", threads) for threads in (1, 2, 7)}) == 1


@pytest.mark.parametrize("path", sorted(TESTDATA.glob("*.dat")), ids=lambda path: path.name)
def test_threads_do_not_change_a_recording(path):
    assert text("report", path, "--threads", 1) == text("report", path, "--threads", 5)


@pytest.mark.parametrize("command", ["report", "subbuf"])
def test_a_reader_that_leaves_is_no_error(large, command):
    with subprocess.Popen([TOOL, command, large], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode in (0, -13)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_full_disk_is_an_error(large, command):
    with open("/dev/full", "wb") as full:
        done = subprocess.run([TOOL, command, large], stdout=full, stderr=subprocess.PIPE, check=False)
    assert done.returncode == 2
    assert b"No space left" in done.stderr


@pytest.mark.parametrize("command", ["report", "report --layout kernel", "stats", "explain --at 1"])
def test_control_characters_do_not_reach_a_terminal(save, command):
    path = save(Recording([[timed((SECOND, MARKER(READ, b"a\x1b[2J\x07\xc2\x9b\n\0")))]], tasks={10: "b\x1b[2J"}))
    shown = on_terminal(*command.split(), path, NO_COLOR="1")
    assert b"[2J" in shown
    assert not any(control in shown for control in (b"\x1b", b"\x07", b"\xc2\x9b"))


def test_a_pipe_gets_the_bytes_as_they_are(save):
    path = save(Recording([[timed((SECOND, MARKER(READ, b"a\x1b[2J\xff\n\0")))]]))
    assert run("report", path).stdout.endswith(b"vfs_read: a\x1b[2J\xff\n")


def test_colour_is_for_terminals_that_want_it(save):
    path = save(Recording([[timed((SECOND, MARKER(READ, b"a\0")), lost=3)]]))
    assert b"\x1b[" in on_terminal("check", path)
    assert b"\x1b[" not in on_terminal("check", path, NO_COLOR="1")
    assert b"\x1b[" not in run("check", path, status=1).stdout


@pytest.mark.parametrize("command", [*COMMANDS, "explain", "latency", "counters"])
def test_help_has_examples(command):
    assert command in text("--help")
    assert f"traceevt {command} " in text(command, "--help").split("Examples:")[1]


@pytest.mark.parametrize(
    "command", ["report", "report -l", "report -R", "report --layout kernel", "stats", "latency", "explain --at 1"]
)
@pytest.mark.parametrize("is_saved", [True, False], ids=["saved", "learnt"])
def test_a_newline_in_a_name_starts_no_line_on_a_terminal(save, command, is_saved):
    name = "a\nFORGED"
    events = [WAKING(name, 40, 120, 0), SWITCH("ant", 10, 120, 1, name, 40, 120), TICK(1, pid=40)]
    path = save(Recording([[micros(*enumerate(events))]], tasks={40: name} if is_saved else {}))
    shown = on_terminal(*command.split(), path, NO_COLOR="1")
    assert b"FORGED" in shown
    assert b"\nFORGED" not in shown


def test_a_pattern_of_nested_repeats_is_refused_or_ends(save):
    path = save(Recording([[timed((SECOND, MARKER(READ, b"a" * 900 + b"\0")))]]))
    for pattern in r"\(\(a\{1,100\}\)\{1,100\}\)\{1,100\}b", r"\(a*\)*\(a*\)*\(a*\)*b":
        done = run("report", path, "-F", f'print: buf =~ "{pattern}"', status=None)
        assert (done.returncode, done.stdout) in [(2, b""), (0, b"cpus=1\n")]
