#!/usr/bin/env python3
"""Time traceevt beside trace-cmd on any traces, as whole processes, in one run. Each figure is the best of its runs.

tests/bench/race.py big.dat --trace-cmd /usr/bin/trace-cmd --flags='-R'
tests/bench/race.py big.dat --command='export --format jsonl'
"""

import argparse
import os
import shlex
import subprocess
import sys
import time
from statistics import geometric_mean


def best(command, runs, sink):
    """Wall seconds and peak resident MiB of the fastest run."""
    results = []
    for _ in range(runs):
        with open(sink, "wb") as out:
            start = time.perf_counter()
            _, status, usage = os.wait4(subprocess.Popen(command, stdout=out).pid, 0)
            results.append((time.perf_counter() - start, usage.ru_maxrss / 1024))
        if os.waitstatus_to_exitcode(status) not in (0, 1):
            sys.exit(f"failed: {shlex.join(command)}")
    return min(results)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("traces", nargs="+")
    parser.add_argument("--traceevt", default="build/tools/traceevt")
    parser.add_argument("--trace-cmd", default="trace-cmd")
    parser.add_argument("--flags", default="", help="flags for both programs")
    parser.add_argument(
        "--command", action="append", help="traceevt's command and own flags; repeat it to time several"
    )
    parser.add_argument("--sink", default=os.devnull, help="where the output goes")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--peer-runs", type=int, default=2)
    options = parser.parse_args()
    flags = shlex.split(options.flags)
    ratios = {command: [] for command in options.command or ["report"]}
    for trace in options.traces:
        peer, _ = best([options.trace_cmd, "report", *flags, trace], options.peer_runs, options.sink)
        for command, found in ratios.items():
            ours, memory = best([options.traceevt, *shlex.split(command), *flags, trace], options.runs, options.sink)
            found.append(peer / ours)
            print(
                f"{os.path.basename(trace):28} {command:26} {peer:7.2f} s {ours:7.3f} s {memory:4.0f} MiB {found[-1]:6.1f}x",
                flush=True,
            )
    for command, found in ratios.items():
        print(f"{command}: geometric mean {geometric_mean(found):.1f}x, worst {min(found):.1f}x")


if __name__ == "__main__":
    main()
