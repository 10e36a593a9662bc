"""Debian's own programs, and one built against its libtracecmd, run on the drop-in."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parents[1] / "cli"))
from builders import Recording, bare, ticks

TESTDATA = Path(os.environ["TESTDATA"])
DROP_IN = os.environ["DROP_IN"]
# x86-5.10.dat is of no use here: trace-cmd 3.1.6 reads past its empty clock option, and prints by what it finds there.
# libtraceevent gets the formats of these right.
SOUND = re.compile(r"(sched_(wak|switch|process)|irq_handler|softirq|hrtimer_cancel)\w*: ")


def output(*command, ours=False):
    environment = os.environ | ({"LD_LIBRARY_PATH": DROP_IN} if ours else {})
    done = subprocess.run(command, env=environment, check=True, capture_output=True, text=True, errors="replace")
    assert not (ours and done.stderr)
    return done.stdout.splitlines()


def test_the_loader_takes_the_drop_in():
    loaded = "".join(output("ldd", os.environ["LIST_RECORDS"], ours=True))
    assert f"{DROP_IN}/libtraceevent.so.1" in loaded and f"{DROP_IN}/libtracecmd.so.1" in loaded
    assert "seccomp" not in loaded and "archive" not in loaded


def test_layouts_are_those_of_the_systems_headers():
    theirs = output(os.environ["LAYOUTS_ORIGINAL"])
    assert len(theirs) > 150
    assert output(os.environ["LAYOUTS"]) == theirs


@pytest.mark.parametrize("flags", [[], ["-t"], ["-F", "sched_switch: next_pid > 15"], ["-N"], ["--cpu", "1"]])
@pytest.mark.parametrize("trace", ["x86-7.2-v6.dat", "x86-6.1rt.dat", "s390x-6.1.dat", "arm32-6.12.dat"])
def test_trace_cmd_report(trace, flags):
    command = ["trace-cmd", "report", *flags, TESTDATA / trace]
    theirs, ours = output(*command), output(*command, ours=True)
    assert len(ours) == len(theirs)
    sound = list(filter(SOUND.search, theirs))
    assert sound and list(filter(SOUND.search, ours)) == sound


def test_the_stock_plugins_take_their_options():
    command = ["trace-cmd", "report", "-O", "parent", TESTDATA / "golden/x86-function.dat"]
    ours = output(*command, ours=True)
    assert sum(" <-- " in line for line in ours) > 10
    assert ours == output(*command)


@pytest.mark.parametrize(
    "arguments",
    [["x86-7.2.dat"], ["s390x-6.1-v6.dat"], ["golden/x86-instances.dat"], ["arm32-6.12.dat", "sched_switch: next_pid > 0"]],
)
def test_libtracecmd_gives_the_same_records(arguments):
    command = [os.environ["LIST_RECORDS"], TESTDATA / arguments[0], *arguments[1:]]
    theirs = output(*command)
    assert len(theirs) > 50
    assert output(*command, ours=True) == theirs


def test_a_copy_of_tracefs_opens_as_its_trace_dat_does(tmp_path):
    recording = Recording([ticks(2), ticks(1, first=6)])
    (tmp_path / "trace.dat").write_bytes(recording.dat())
    expected = output(os.environ["LIST_RECORDS"], tmp_path / "trace.dat", ours=True)
    assert len(expected) == 18
    assert output(os.environ["LIST_RECORDS"], recording.tracefs(tmp_path / "tracefs"), ours=True) == expected


def test_a_host_knows_the_threads_of_its_guests(tmp_path):
    def option(number, body):
        return lambda kernel: kernel.pack("H", number) + kernel.blob("I", bare(body, kernel))

    guest = option(13, [lambda kernel: b"vm\0" + kernel.pack("QI4I", 77, 2, 0, 500, 1, 501)])
    trace_id = option(11, [lambda kernel: kernel.pack("Q", 76)])
    (tmp_path / "host.dat").write_bytes(Recording([ticks(1)], options=[trace_id, guest]).dat("v6"))
    command = [os.environ["LIST_RECORDS"], tmp_path / "host.dat"]
    assert output(*command, ours=True)[-1] == output(*command)[-1] == "trace 76, guest vm: 500 501"
