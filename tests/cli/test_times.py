"""`subbuf` and `explain`."""

import json
import random
import re

import pytest
from builders import (
    FORMS,
    KERNELS,
    SECOND,
    TICK,
    Recording,
    data,
    date,
    guest_shift,
    offset,
    page,
    stamp,
    timed,
    tsc2nsec,
)
from harness import TESTDATA, document, error, text
from samples import TIME_RECORD_TIMES, mixed, time_records


def rows(*arguments):
    return [json.loads(line) for line in text("subbuf", "--json", *arguments).splitlines()]


def explained_time(*arguments):
    """The time that the sum ends in, which the last line must repeat."""
    *_, last_step, _, verdict = text("explain", *arguments).splitlines()
    assert verdict == f"`report -t` prints {last_step.split()[-1]}"
    return last_step.split()[-1]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("kernel", KERNELS, ids=str)
def test_subbuf_shows_every_raw_record(save, kernel, form):
    first, *records = rows(save(time_records(kernel=kernel).dat(form)))
    assert (first["kind"], first["cpu"], first["ts"], first["used"]) == ("subbuffer", 0, SECOND, 144)
    assert [(row["kind"], row["offset"] - 8 - kernel.long, row["delta"]) for row in records[:7]] == [
        ("data", 0, 5),
        ("time_extend", 16, 2**30),
        ("data", 24, 7),
        ("padding", 40, 100),
        ("data", 56, 1),
        ("padding", 72, 1),
        ("data", 88, 2),
    ]
    assert (records[7]["kind"], records[7]["ts"]) == ("time_stamp", SECOND + 2**31)
    assert [row["ts"] - SECOND for row in records if row["kind"] == "data"] == TIME_RECORD_TIMES


def test_subbuf_text(save):
    assert text("subbuf", save(time_records())).splitlines()[:4] == [
        "CPU 0: sub-buffer at 0x2000, base 1.000000000, 144 bytes used",
        "    offset  kind         length                delta                  time  event",
        "    0x0010  data             16                    5           1.000000005  tick",
        "    0x0020  time_extend       8           1073741824           2.073741829",
    ]


def test_subbuf_gives_raw_times_of_the_chosen_cpus(save):
    found = rows(save(mixed(options=[offset(5)])), "--cpu", 2)
    assert [(row["cpu"], row["ts"]) for row in found if row["kind"] == "subbuffer"] == [
        (2, SECOND + 1400),
        (2, 3 * SECOND),
    ]


@pytest.mark.parametrize("kernel", KERNELS, ids=str)
def test_subbuf_shows_losses(save, kernel):
    pages = [timed((SECOND, TICK(0)), lost=lost) for lost in (0, 7, True)]
    found = [(row["lost_events"], row["lost"]) for row in rows(save(Recording([pages], kernel))) if "used" in row]
    assert found == [(False, 0), (True, 7), (True, None)]


def test_a_stamp_carries_into_the_top_bits(save):
    base = 2**60 - 10
    path = save(Recording([[page(base, data(0, TICK(0)), stamp(base + 20), data(1, TICK(1)))]]))
    assert rows(path)[-1]["ts"] == base + 21


@pytest.mark.parametrize(
    ("changes", "flags", "steps"),
    [
        ({}, [], ["base of the sub-buffer", "time extend", "discarded", "absolute time stamp"]),
        ({"base": 3 * 2**59 + SECOND}, [], ["top 5 bits"]),
        ({"options": [date(5_000_000), offset(-100)]}, [], ["date", "offset"]),
        ({"options": [tsc2nsec(3, 1)], "clock": "x86-tsc"}, [], ["tsc2nsec"]),
        ({"options": [guest_shift([(0, 9, 1, 0), (9 * SECOND, 999, 1, 0)], interpolate=True)]}, [], ["guest"]),
        ({"clock": "counter"}, [], []),
        ({"clock": "counter"}, ["--ts2secs", 3000], ["ts2secs"]),
        ({}, ["--ts-offset", 77], ["offset"]),
        ({}, ["--align-ts"], []),
    ],
)
def test_explain_agrees_with_report(save, changes, flags, steps):
    path = save(time_records(**changes))
    times = re.findall(r"(\d[\d.]*): tick", text("report", "-t", path, *flags))
    assert len(times) == 6
    assert [explained_time(path, "--at", time, *flags) for time in times] == times
    last = text("explain", path, "--at", times[-1], *flags).lower()
    assert [step for step in steps if step not in last] == []


@pytest.mark.parametrize("name", ["x86-7.2-padding.dat", "s390x-6.1.dat", "arm32-6.12.dat"])
def test_explain_agrees_with_report_on_recordings(name):
    events = re.findall(r"\[(\d{3})\] \S+ +([\d.]+): ", text("report", "-t", TESTDATA / name))
    for cpu, time in random.Random(1).sample(events, 12):
        assert explained_time(TESTDATA / name, "--at", time, "--cpu", int(cpu)) == time


@pytest.mark.parametrize(
    ("flags", "time"),
    [
        ("--at 0", "1.000000100"),
        ("--at 99", "3.000000000"),
        ("--at 1.9", "1.000009000"),
        ("--at 2.1", "3.000000000"),
        ("--at 2.1 --cpu 0", "1.000009000"),
        ("--at +0s -F sched_switch", "1.000007000"),
    ],
)
def test_explain_takes_the_nearest_record(save, flags, time):
    assert explained_time(save(mixed()), *flags.split()) == time


def test_explain_needs_a_record(save):
    assert "--at" in error("explain", save(mixed()))
    assert "no record" in error("explain", save(mixed()), "--at", 1, "--cpu", 1)


def test_explain_as_data_adds_up(save):
    explanation = document("explain", save(time_records(options=[date(5)])), "--at", "+9s")
    assert explanation["ts"] == explanation["steps"][-1]["ts"] == SECOND + TIME_RECORD_TIMES[-1] + 5000
    base, *steps = explanation["steps"]
    assert base["ts"] + sum(step["change"] for step in steps) == explanation["ts"]
    assert {step["kind"] for step in steps} == {"deltas", "time_extend", "discarded", "time_stamp", "own_delta", "date"}
