"""Corrections never wrap, each instance has its own clock, and `explain` says what could mislead."""

import re

import pytest
from builders import SECOND, TICK, TOCK, Recording, data, discarded, micros, offset, page, ticks, timed
from harness import document, error, objects, run, text
from samples import time_records


def times(*arguments, **options):
    return [event["ts"] for event in objects("export", *arguments, **options) if "event" in event]


def test_aligned_times_start_at_the_earliest_event_of_any_cpu(save):
    path = save(Recording([[micros((5, TICK(1)))], [micros((2, TICK(0)), (9, TOCK(2, "a")), lost=3)]]))
    assert times(path, "--align-ts") == [0, 3000, 7000]
    assert times(path, "--align-ts", "--cpu", 0) == [3000]
    assert times(path, "--align-ts", "-F", "tock") == [7000]


def test_a_loss_before_the_first_event_does_not_wrap(save):
    early = page(SECOND - 5000, data(5000, TICK(0)), lost=3)
    path = save(Recording([[early], [micros((1, TICK(1)))]]))
    assert [line["ts"] for line in objects("export", path, "--align-ts")] == [0, 0, 1000]


def test_aligning_does_not_wrap_an_event_that_is_before_the_first(save):
    path = save(Recording([[*ticks(1), timed((5, TICK(3)))]]))
    assert max(times(path, "--align-ts", status=None)) <= 2 * SECOND


def test_an_offset_may_reach_zero_and_no_further(save):
    path = save(Recording([ticks(1)]))
    assert times(path, "--ts-offset", -SECOND) == [0, 1000, 2000]
    assert "below zero" in error("report", path, "--ts-offset", -SECOND - 1)


def test_a_files_own_offset_below_zero_keeps_order_and_gaps(save):
    path = save(Recording([ticks(1)], options=[offset(-SECOND - 1500)]))
    assert times(path, status=1) == [0, 1000, 2000]
    assert times(path, "--raw-ts") == [SECOND, SECOND + 1000, SECOND + 2000]


@pytest.mark.parametrize("form", ["v7", "zlib"])
def test_each_instance_keeps_its_own_clock(save, tmp_path, form):
    counted = [[timed((5, TICK(7)), (9, TOCK(7, "a")))]]
    path = save(Recording([ticks(1)], instances={"own": counted}, instance_clocks={"own": "counter"}).dat(form))
    run("cut", path, "-o", tmp_path / "copy.dat")
    for source in path, tmp_path / "copy.dat":
        assert re.findall(r"(\S+): tick", text("report", source)) == ["5", "1.000000", "1.000001", "1.000002"]
    assert document("stats", path, "--instance", "own")["unit"] != document("stats", path, "--instance", "")["unit"]
    pairs = document("latency", path, "--instance", "own", "--between", "tick", "tock")
    assert pairs["unit"] != "ns"


def test_stats_measure_no_span_from_one_clock_to_another(save):
    recording = Recording([ticks(1)], instances={"own": [[timed((5, TICK(7)))]]}, instance_clocks={"own": "counter"})
    assert f"{SECOND + 2000 - 5} ticks" not in text("stats", save(recording), status=None)


@pytest.mark.parametrize(("clock", "last"), [("counter", 13), ("local", 12)])
def test_a_discarded_delta_of_one_is_real_only_on_the_counter_clock(save, clock, last):
    path = save(Recording([[page(10, data(0, TICK(0)), discarded(1), data(2, TICK(1)))]], clock=clock))
    assert times(path) == [10, last]
    assert objects("subbuf", "--json", path)[-1]["ts"] == last


def test_explain_tells_the_time_that_the_kernel_would_print(save):
    path = save(time_records())
    # The kernel's reader skips the discarded event before tick 2, and with it a delta of 100.
    before, after = (["explain", path, "--at", 1, "-F", f"tick: n == {n}"] for n in (1, 2))
    assert document(*before)["kernel_ts"] is None
    assert "kernel" not in text(*before).replace(str(path), "")
    assert document(*after)["kernel_ts"] == SECOND + 2**30 + 13
    assert "would print 2.073741837" in text(*after)


@pytest.mark.parametrize(
    ("at", "distance", "word"),
    [("1.000001", 0, None), ("0.5", SECOND // 2, "after"), ("3", 2000 - 2 * SECOND, "before")],
)
def test_explain_tells_how_far_the_nearest_record_is(save, at, distance, word):
    command = ["explain", save(Recording([ticks(1)])), "--at", at]
    assert document(*command)["distance"] == distance
    assert re.findall(r"nearest, .* (\w+) it", text(*command)) == ([word] if word else [])
