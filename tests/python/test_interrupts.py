"""Ctrl-C ends a pass that would go on for a long time without a result."""

import os
import signal
import struct
import subprocess
import sys
import threading
import time

import pyarrow as pa
import pytest
from conftest import page, write_format

import traceevt

PRELUDE = """
import io, os, signal, sys, threading, time
import duckdb, pandas as pd, polars as pl, pyarrow as pa, traceevt

signal.signal(signal.SIGINT, signal.default_int_handler)
trace = traceevt.open(sys.argv[1])
nothing = {"filter": "tick: value == 5", "threads": 1}
empty = trace.table("tick", **nothing)

def interrupt():
    global sent
    sent = time.monotonic()
    os.kill(os.getpid(), signal.SIGINT)

def query():
    # DuckDB raises an exception of its own. If it was not DuckDB that saw the signal, that is still pending.
    try:
        duckdb.sql("select count(*) from empty").fetchall()
    except (duckdb.Error, RuntimeError) as error:
        assert "cancelled" in str(error) or "interrupted" in str(error)
        raise KeyboardInterrupt

for line in sys.stdin:
    threading.Timer(0.3, interrupt).start()
    try:
        exec(line)
        outcome = "finished"
    except KeyboardInterrupt:
        outcome = "interrupted"
    print(outcome, time.monotonic() - sent, flush=True)
"""

PASSES = [
    "next(trace.events(**nothing))",
    "next(trace.events(comm='nobody'))",
    "pa.table(empty)",
    "pa.table(trace.table('tick', filter='tick: value == 5'))",
    "pl.DataFrame(empty)",
    "pd.DataFrame.from_arrow(empty)",
    "query()",
    "for _ in pa.RecordBatchReader.from_stream(trace.table(columns='cpu')): pass",
    "pa.table(trace.subbuffers(columns='cpu', **nothing))",
    "trace.tables(**nothing)",
    "trace.stats(**nothing)",
    "trace.check()",
    "trace.info()",
    "trace.latency(between=('tick: value == 5', 'tick: value == 6'))",
    "trace.explain(1, **nothing)",
    "trace.report(**nothing)",
    "trace.export('out.jsonl', **nothing)",
    "trace.cut('out.dat', **nothing)",
]


@pytest.fixture(scope="module")
def huge(tmp_path_factory):
    """Over 3,000 million events in 16 MiB of disk: all CPUs share one file."""
    folder = tmp_path_factory.mktemp("huge")
    write_format(folder, "demo/tick", 7, [("int value", 8, 4, 1)], '"%d", REC->value')
    body = page(0, [(7, struct.pack("<i", 1))] * 250)[8:]
    (folder / "pages").write_bytes(b"".join(struct.pack("<Q", 1000 * (index + 1)) + body for index in range(4096)))
    for cpu in range(3000):
        (folder / f"per_cpu/cpu{cpu}").mkdir(parents=True)
        os.link(folder / "pages", folder / f"per_cpu/cpu{cpu}/trace_pipe_raw")
    return folder


@pytest.fixture(scope="module")
def interrupted(huge, tmp_path_factory):
    """Runs a statement in another interpreter, and gives its outcome and how long after Ctrl-C that came."""
    folder = tmp_path_factory.mktemp("outputs")
    command = [sys.executable, "-c", PRELUDE, huge]
    with subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as child:

        def run(statement):
            print(statement, file=child.stdin, flush=True)
            outcome, delay = child.stdout.readline().split()
            assert list(folder.iterdir()) == []
            return outcome, float(delay)

        yield run


@pytest.mark.parametrize("statement", PASSES)
def test_ctrl_c_raises_keyboard_interrupt_at_once(interrupted, statement):
    outcome, delay = interrupted(statement)
    assert outcome == "interrupted" and delay < 2


def test_an_interrupted_pass_never_looks_complete(huge):
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    trace = traceevt.open(huge)
    events = trace.events(filter="tick: value == 5")
    reader = pa.RecordBatchReader.from_stream(trace.table("tick", filter="tick: value == 5"))
    for read, error in [(lambda: next(events), traceevt.Error), (reader.read_all, OSError)]:
        threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
        with pytest.raises(KeyboardInterrupt):
            read()
        with pytest.raises(error, match="cancelled|interrupted"):
            read()
    signal.signal(signal.SIGINT, previous)


def test_a_handler_that_does_not_raise_lets_the_pass_go_on(trace):
    heard = []
    previous = signal.signal(signal.SIGINT, lambda *_: heard.append(True))

    def interrupt(done, total):
        os.kill(os.getpid(), signal.SIGINT)
        time.sleep(0.05)

    assert trace.stats(on_progress=interrupt)["events"] == len(list(trace))
    signal.signal(signal.SIGINT, previous)
    assert heard
