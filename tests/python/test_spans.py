"""Spans as a table, and the views that are made from them."""

import pickle
import xml.etree.ElementTree as ET
from collections import Counter

import pyarrow as pa
import pytest

import traceevt


def test_a_table_of_spans_agrees_with_a_loop_over_the_events(trace):
    entries, expected = {}, []
    for event in trace.events("softirq_entry", "softirq_exit"):
        if event.name == "softirq_entry":
            entries[event.cpu] = event.ts
        else:
            expected.append((entries.pop(event.cpu), event.ts, event.cpu, event["vec"]))
    rows = pa.table(pickle.loads(pickle.dumps(trace.spans("softirq")))).to_pylist()
    assert [(row["start"], row["end"], row["cpu"], row["start_vec"]) for row in rows] == expected
    by_name = {row["key"][0]: row["count"] for row in trace.latency("softirq")["groups"]}
    assert Counter(row["name"] for row in rows) == by_name


@pytest.mark.parametrize("over", [500_000, 0.0005, "500us"])
def test_a_length_is_given_like_a_time(trace, over):
    durations = pa.table(trace.spans(columns=["duration"]))["duration"].to_pylist()
    long_ones = pa.table(trace.spans(over=over))
    assert long_ones["duration"].to_pylist() == [one for one in durations if one > 500_000] != []
    assert long_ones["start_pid"] == long_ones["end_next_pid"]
    first, _ = trace.time_span
    assert [e.ts for e in trace.events(length=over)] == [e.ts for e in trace.events(end=first + 500_000)]


def test_tasks_and_a_baseline(trace, testdata):
    result = trace.tasks(start="+10ms", length="5ms")
    assert result["last_ts"] - result["first_ts"] == 5_000_000
    assert "preempted" in str(result)
    other = traceevt.open(testdata / "x86-5.10.dat")
    change = trace.latency("softirq", baseline=other, start="+1ms")
    assert change["before"]["count"] == other.latency("softirq", start="+1ms")["count"] != change["after"]["count"]


def test_a_notebook_shows_a_timeline(trace, tmp_path):
    picture = trace.timeline(comm="rcu_preempt", length="50ms")
    assert ET.fromstring(picture._repr_svg_()).tag.endswith("svg")
    assert picture.data["lanes"][-1]["name"] == "rcu_preempt-15"
    picture.save(tmp_path / "a.svg")
    assert (tmp_path / "a.svg").read_text() == picture.svg
    with pytest.raises(traceevt.Error):
        picture.save(tmp_path / "a.svg")


def test_a_trace_without_the_events_says_what_to_record(trace):
    with pytest.raises(traceevt.Error, match="raw_syscalls"):
        trace.spans("syscall")
