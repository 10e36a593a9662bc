"""Builds recordings of Intel PT from a real program's single steps."""

import struct
import subprocess
from array import array
from dataclasses import dataclass
from pathlib import Path

import perf_builders as perf

FIRST_TICK, TICKS_EACH, ZERO = 1_000_000, 10, 5_000_000_000
HAS_TIME = 0x400
PROGRAM = r"""
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
static int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
int main(void) {
    int numbers[200];
    char text[32];
    for (int i = 0; i < 200; ++i) numbers[i] = i * 7919 % 211;
    qsort(numbers, 200, sizeof(int), compare);
    getppid();
    return snprintf(text, sizeof text, "%d", fibonacci(15) + numbers[0]) < 0;
}
"""


@dataclass
class Run:
    program: Path
    path: array
    maps: list
    packets: bytes


def stepped(folder, repeats=1, overflow_at=0):
    encoder = Path(__file__).with_name("step_and_encode.c")
    subprocess.run(["cc", "-O2", encoder, "-lipt", "-o", folder / "encode"], check=True)
    subprocess.run(["cc", "-x", "c", "-", "-o", folder / "program"], input=PROGRAM.encode(), check=True)
    subprocess.run(["./encode", folder / "program", str(repeats), str(overflow_at)], cwd=folder, check=True)
    maps = []
    for line in (folder / "maps").read_text().splitlines():
        span, rights, offset, *_, name = line.split()
        start, end = (int(word, 16) for word in span.split("-"))
        if "x" in rights and name.startswith("/"):
            maps.append((start, end - start, int(offset, 16), name))
    path = array("Q", (folder / "path").read_bytes())
    return Run(folder / "program", path, maps, (folder / "packets").read_bytes())


def time_of(instruction):
    """A tick is a nanosecond."""
    return ZERO + FIRST_TICK + TICKS_EACH * instruction


def copy(packets, position, cpu, tid):
    padded = packets + bytes(-len(packets) % 8)
    header = struct.pack("<IHH3Q4i", 71, 0, 48, len(padded), position, FIRST_TICK, max(cpu, 0), tid, cpu, 0)
    return lambda _: header + padded


def recording(run, *, per_cpu=True, timed=True, maps=None, tasks=((0, 10),), missing=(), copy_size=1 << 20):
    """`tasks` says from which instruction on each thread runs, and `missing` which copies of the buffer are not there."""
    trace = perf.Event("intel_pt//u", 100, 8, 0x2001 | HAS_TIME * timed, extras=0, period=1)
    switches = perf.Event("dummy:u", 200, 1, 9, extras=0, period=1, flags=(perf.SWITCHES,))
    setup = [8, 0, 1, ZERO, 1, HAS_TIME, 0x800, 3 * per_cpu, 0, per_cpu, 0x200, 0x3C000, 0, 0, 2, 0, 0]
    records = [perf.record(70, lambda kernel: kernel.pack("II17Q", 1, 0, *setup)), perf.comm(switches, 0, 10, "program")]
    records += [perf.mapping(switches, 0, 10, *one) for one in (run.maps if maps is None else maps)]
    for instruction, tid in tasks:
        if tid != 10:
            records.append(perf.fork(switches, time_of(0) - 2, 10, 10, tid))
        records.append(perf.stamped(12, trace, time_of(instruction) - 1, 1, "II", 10, tid))
    for number, start in enumerate(range(0, len(run.packets), copy_size)):
        if number not in missing:
            records.append(copy(run.packets[start : start + copy_size], start, 1 if per_cpu else -1, 10))
    return perf.PerfData([trace, switches], records)
