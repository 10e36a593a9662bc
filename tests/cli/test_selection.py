"""Filters, tasks, CPUs and time ranges."""

import random
import shlex

import pytest
from builders import FORMS, SECOND, STACK, TICK, Recording, tick_numbers, ticks, timed
from harness import error, text
from samples import READ, mixed


@pytest.mark.parametrize(
    ("flags", "kept"),
    [
        ("-F tick", "045"),
        ("-F demo", "0145"),
        ("-F tick,tock", "0145"),
        ("-F 'sched/.*'", "23"),
        ("-F tock -F sched_switch", "13"),
        ("-v -F tick", "123"),
        ("-F demo -v -F tock", "045"),
        ("-F 'tick: n > 0'", "45"),
        ("-F 'tick: n == -1'", "0"),
        ("-F 'tick: n & 1 && !(n < 0)'", "5"),
        ("-F 'tick: n < 0 || common_pid == 30'", "04"),
        ("""-F 'tock: word == "seven"'""", "1"),
        ("""-F 'tock: word =~ "ev.n"'""", "1"),
        ("""-F 'tock: word !~ "ev.n"'""", ""),
        ("""-F 'tock: word ~ "s*n"'""", "1"),
        ("""-F 'tock: word ~ "ev*"'""", ""),
        ("""-F 'tick: COMM == "cat"'""", "4"),
        ("-F '.*: CPU == 2'", "135"),
        ("-I", "01235"),
        ("-S", "02345"),
        ("-I -F tick", "05"),
        ("--pid 20", "235"),
        ("--pid 10,30", "01234"),
        ("--comm bee", "235"),
        ("--comm nobody", ""),
        ("--cpu 2", "135"),
        ("--cpu 0-1", "024"),
        ("--cpu 0:2", "012345"),
        ("--from 1.000007", "345"),
        ("--to 1.000007", "0123"),
        ("--from +2us --to +8us", "23"),
        ("--from -1s", "5"),
        ("--to -1s", "01234"),
        ("--from 9", ""),
    ],
)
def test_selects(save, flags, kept):
    path = save(mixed())
    everything = text("report", path).splitlines()[1:]
    assert text("report", path, *shlex.split(flags)).splitlines()[1:] == [everything[int(i)] for i in kept]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("-F sched_swich", "sched_switch"),
        ("-F 'tock: wrd == 1'", "'word'"),
        ("-F 'tick: n >'", "n >"),
        ("-F 'tick: (n == 1'", "ends too early"),
        ("--cpu 7", "there is no CPU 7"),
        ("--cpu 2-1", "--cpu"),
        ("--pid bee", "--pid"),
        ("--from soon", "soon"),
        ("--from 3 --to 2", "is after --to"),
    ],
)
def test_mistakes_are_errors(save, flags, message):
    assert message in error("report", save(mixed()), *shlex.split(flags))


def test_a_stack_follows_its_event(save):
    events = [TICK(1), STACK(1, [READ + 1]), TICK(2), STACK(1, [READ + 2])]
    path = save(Recording([[timed(*((SECOND + i, event) for i, event in enumerate(events)))]]))
    report = text("report", path, "-F", "tick: n == 1")
    assert [line for line in report.splitlines() if line.startswith("=>")] == ["=> vfs_read (c1000101)"]


@pytest.mark.parametrize("form", FORMS)
def test_any_range_gives_just_its_events(save, form):
    path = save(Recording([ticks(300)]).dat(form))
    chance = random.Random(1)
    for _ in range(15):
        first, last = sorted(chance.choices(range(900), k=2))
        report = text("report", path, "--from", f"1.{first:06}", "--to", f"+{last}us")
        assert tick_numbers(report) == list(range(first, last + 1))
