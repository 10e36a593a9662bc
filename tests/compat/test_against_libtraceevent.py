"""One C program, built against each library, must see the same in real pages."""

import os
import re
import subprocess
from pathlib import Path

import pytest

TRACES = ["x86-7.2-v6.dat", "s390x-6.1-v6.dat", "x86-5.10.dat"]
BUILDS = ["DUMP_SHARED", "DUMP_STATIC"]


def dump(build, mode, trace):
    command = [os.environ[build], mode, Path(os.environ["TESTDATA"]) / trace]
    return subprocess.run(command, check=True, capture_output=True).stdout.splitlines()


@pytest.mark.parametrize("build", BUILDS)
@pytest.mark.parametrize("mode", ["formats", "records", "raw"])
@pytest.mark.parametrize("trace", TRACES)
def test_same_records_and_fields(trace, mode, build):
    theirs = dump("DUMP_ORIGINAL", mode, trace)
    assert len(theirs) > 20
    assert dump(build, mode, trace) == theirs


@pytest.mark.parametrize("trace", TRACES)
def test_same_text(trace):
    def lines(build):
        # libtraceevent misprints some formats, so only those that it gets right are compared.
        sound = re.compile(rb"(sched_wak|sched_process|irq_handler|softirq)\w*: ")
        return [line for line in dump(build, "text", trace) if sound.match(line)]

    theirs = lines("DUMP_ORIGINAL")
    assert theirs
    assert lines("DUMP_SHARED") == theirs


def test_the_shared_library_exports_the_declared_calls_and_no_more():
    listing = subprocess.run(["nm", "-D", "--defined-only", os.environ["LIBRARY"]], check=True, capture_output=True)
    exported = {line.split()[-1] for line in listing.stdout.decode().splitlines()}
    headers = (Path(__file__).parents[2] / "libtraceevt/compat/include").glob("*/*.h")
    public = "".join(re.findall(r"visibility push(.*?)visibility pop", "".join(map(Path.read_text, headers)), re.DOTALL))
    declared = set(re.findall(r"\b((?:tep|__tep|kbuffer|trace_seq|tracecmd)_\w+)\(", public))
    # The drop-in's libtracecmd calls its libtraceevent by this one.
    assert exported == declared | {"traceevt_compat_set_symbol_source"}
