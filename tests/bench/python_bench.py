"""Times a trace's way into polars frames, beside `trace-cmd report -R`, which only prints it."""

import argparse
import functools
import subprocess
import sys
import time

import polars as pl

import traceevt

TARGET = 20


def best_time(work, runs):
    """The least wall time, and the result."""
    times = []
    for _ in range(runs):
        result = None  # Freeing the last run's frames is no part of this one.
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def load(path, events):
    trace = traceevt.open(path)
    return [pl.DataFrame(trace.table(event)) for event in events]


def load_together(path, events):
    return [pl.DataFrame(rows) for rows in traceevt.open(path).tables(*events).values()]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trace", help="a trace.dat of about 5 million events")
    parser.add_argument("--peer", default="trace-cmd", help="the trace-cmd to compare with")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()

    command = [arguments.peer, "report", "-R", arguments.trace]
    peer, _ = best_time(lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True), arguments.runs)
    print(f"{'trace-cmd report -R':44} {peer:7.3f} s")

    (everything,) = load(arguments.trace, [None])
    names = everything["event"].drop_nulls().value_counts(sort=True)["event"].to_list()
    del everything
    cases = [
        ("all events, without fields", load, [None], True),
        (f"{names[0]}, with fields", load, names[:1], True),
        (f"all {len(names)} types, with fields, a pass each", load, names, False),
        (f"all {len(names)} types, with fields, in one pass", load_together, names, True),
    ]
    missed = False
    for title, read, events, has_target in cases:
        seconds, frames = best_time(functools.partial(read, arguments.trace, events), arguments.runs)
        misses = has_target and peer / seconds < TARGET
        missed |= misses
        note = f"  (the target is {TARGET}x)" if misses else ""
        print(f"{title:44} {seconds:7.3f} s {sum(map(len, frames)):10,} rows {peer / seconds:6.1f}x{note}")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
