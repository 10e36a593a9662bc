"""How flags name events."""

import pytest
from builders import SECOND, TICK, Format, Recording, micros
from harness import error, objects, run, text
from perf_builders import Event, PerfData, sample
from samples import mixed

NAMES = ["sys_enter", "sys_enter_read", "sys_enter_write", "sys_exit_read"]


@pytest.mark.parametrize(
    ("pattern", "kept"),
    [
        ("sys_enter", [0]),
        ("sys_enter_*", [0, 1, 2]),
        ("sys_enter_.*", [1, 2]),
        ("*_read", [1, 3]),
        ("sys_e???_read", [3]),
        ("calls:sys_exit*", [3]),
        ("call*/*write", [2]),
    ],
)
def test_a_pattern_matches_as_a_glob_and_as_an_expression(save, pattern, kept):
    kinds = [Format("calls", name, 200 + n, TICK.fields, TICK.print_format) for n, name in enumerate(NAMES)]
    path = save(Recording([[micros(*((n, kind(n)) for n, kind in enumerate(kinds)))]], formats=kinds))
    assert [event["fields"]["n"] for event in objects("export", path, "-F", pattern)] == kept
    assert [event["fields"]["n"] for event in objects("export", path, "-v", "-F", pattern)] == [
        n for n in range(4) if n not in kept
    ]


@pytest.mark.parametrize(
    ("rule", "kept"),
    [("cycles:pp", [0, 2]), ("cycles:u", [1]), ("cycles:pp: CPU == 1", [2]), ("cycles:u,cycles:pp", [0, 1, 2])],
)
def test_a_name_may_hold_a_colon(save, rule, kept):
    precise, user = Event("cycles:pp", 10, 0), Event("cycles:u", 20, 0)
    path = save(
        PerfData([precise, user], [sample(precise, SECOND), sample(user, SECOND + 1), sample(precise, SECOND + 2, 1)])
    )
    assert [event["ts"] - SECOND for event in objects("export", path, "-F", rule)] == kept


@pytest.mark.parametrize("flag", ["-r", "-n"])
def test_a_style_for_an_absent_event_is_only_a_notice(save, flag):
    path = save(mixed())
    done = run("report", path, flag, "absent", flag, "sched_switch")
    assert b"absent" in done.stderr
    assert done.stdout.decode() == text("report", path, flag, "sched_switch") != text("report", path)
    assert run("report", path, flag, "absent", "-q").stderr == b""


def test_a_back_reference_is_refused(save):
    assert "reference" in error("report", save(mixed()), "-F", r'tock: word =~ "\(e\)v\1"')
