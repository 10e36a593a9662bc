"""Analyses and outputs, against what a loop over the events finds."""

import csv
import io
import json
import pickle
from collections import Counter

import pytest

import traceevt


def headings(events):
    return [(event.ts, event.cpu, event.name, event.fields) for event in events]


def test_stats_count_what_the_events_show(trace):
    result = trace.stats(cpu=[2, 3])
    assert {row["event"]: row["count"] for row in result["types"]} == Counter(e.name for e in trace.events(cpu=[2, 3]))
    by_task = trace.stats(by="next_comm", filter="sched_switch")
    assert {row["value"]: row["count"] for row in by_task["values"]} == Counter(
        event["next_comm"] for event in trace.events("sched_switch")
    )
    assert len(trace.stats(top=2)["tasks"]) == 2


def test_folded_stacks_weigh_each_call_chain(sampled):
    result = sampled.stats(folded=True)
    assert result["stacks"] == {"0x10": 5, "first;second": 12}
    assert str(result).splitlines() == [f"{stack} {weight}" for stack, weight in result["stacks"].items()]


def test_a_result_is_plain_data_that_prints_as_text(trace, capsys):
    result = trace.info()
    assert (result["format"], result["cpu_count"], result["events"]) == ("trace.dat", 4, len(list(trace)))
    assert json.loads(json.dumps(result)) == result
    print(result)
    assert capsys.readouterr().out == f"{pickle.loads(pickle.dumps(result))}\n"
    assert "trace.dat" in str(result) and "{" not in str(result)


def test_latency_between_two_events(trace):
    started, lengths = {}, []
    for event in trace.events("softirq_entry", "softirq_exit"):
        if event.name == "softirq_entry":
            started[event.cpu] = event.ts
        else:
            lengths.append(event.ts - started.pop(event.cpu))
    result = trace.latency(between=("softirq_entry", "softirq_exit"), key="CPU", top=3)
    assert result["count"] + result["set_aside"] == len(lengths)
    assert [case["latency_ns"] for case in result["worst"]] == sorted(lengths, reverse=True)[:3]
    with pytest.raises(ValueError, match="two events"):
        trace.latency(between="softirq_entry")


def test_a_wake_up_runs_from_the_waking_to_the_switch(trace):
    result = trace.latency(pid=15)
    (worst, *_) = result["worst"]
    waking = next(trace.events("sched_waking", start=worst["start_ts"], end=worst["start_ts"]))
    switch = next(trace.events("sched_switch", start=waking.ts, filter="sched_switch: next_pid == 15"))
    assert (waking["pid"], switch.ts - waking.ts) == (15, result["max_ns"])


def test_check_finds_damage_and_does_not_raise_it(damaged):
    result = damaged.check()
    assert result["counts"]["bad_page"] == 1
    assert [finding["offset"] for finding in result["findings"] if finding["kind"] == "bad_page"] == [4096]


def test_other_analyses_raise_damage_unless_it_has_a_handler(damaged):
    with pytest.raises(traceevt.Error) as raised:
        damaged.stats()
    assert raised.value.kind == "damage"
    found = []
    assert damaged.stats(on_damage=found.append)["events"] == 3
    assert [damage.offset for damage in found] == [4096]


def test_explain_adds_up_to_the_time(trace):
    event = list(trace)[100]
    result = trace.explain(event.ts + 1, cpu=event.cpu)
    assert (result["ts"], result["event"], result["distance"]) == (event.ts, event.name, -1)
    assert sum(step["change"] for step in result["steps"]) == event.ts
    assert trace.explain("+1ms", filter="sched_switch: next_pid == -5") is None


def test_counters_sum_the_periods(testdata):
    trace = traceevt.open(testdata / "perf-varying-period.data")
    counted = trace.counters(interval="10ms")["events"]
    assert sum(each.get("period_sum", 0) for each in counted) == sum(event.period for event in trace)


def test_formats_list_the_fields(trace):
    (only,) = trace.formats(filter="sched_switch", check=True)["formats"]
    assert [field["name"] for field in only["fields"]][4:] == list(trace.event_type("sched_switch").fields)


def test_a_report_is_returned_or_written(trace):
    text = trace.report(filter="sched_waking", nanoseconds=True)
    lines = [line for line in text.splitlines() if "sched_waking" in line]
    assert len(lines) == len(list(trace.events("sched_waking")))
    assert "302.423554013" in lines[0] and lines[0].endswith("comm=rcu_preempt pid=15 prio=120 target_cpu=002")
    as_text, as_bytes = io.StringIO(), io.BytesIO()
    for file in (as_text, as_bytes):
        trace.report(file, filter="sched_waking", nanoseconds=True)
    assert as_text.getvalue() == as_bytes.getvalue().decode() == text
    assert trace.report(layout="kernel") != trace.report()


def test_what_a_file_raises_ends_the_job(trace):
    closed = io.BytesIO()
    closed.close()
    with pytest.raises(ValueError, match="closed"):
        trace.report(closed)


def test_exports_hold_the_events(trace, tmp_path):
    lines = io.StringIO()
    trace.export(lines, filter="sched_switch")
    switches = list(trace.events("sched_switch"))
    assert [json.loads(line)["fields"] for line in lines.getvalue().splitlines()] == [e.fields for e in switches]

    trace.export(tmp_path / "switches.csv", filter="sched_switch")
    with open(tmp_path / "switches.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    assert list(rows[0]) == trace.table("sched_switch").column_names
    assert [int(row["ts"]) for row in rows] == [event.ts for event in switches]

    with pytest.raises(ValueError, match="'jsonl', 'csv', 'perfetto'"):
        trace.export(lines, format="xml")
    with pytest.raises(TypeError, match="binary"):
        trace.export(lines, format="perfetto")


@pytest.mark.parametrize("form", [{}, {"version": 6}, {"compression": "zlib", "slim": True}])
def test_a_cut_holds_the_selected_events(trace, tmp_path, form):
    trace.cut(tmp_path / "part.dat", cpu=2, start="+1ms", **form)
    part = traceevt.open(tmp_path / "part.dat")
    assert headings(part) == headings(trace.events(cpu=2, start="+1ms")) != []
    assert part.info()["version"] == form.get("version", 7)


def test_a_file_is_replaced_only_on_request(trace, tmp_path):
    (tmp_path / "part.dat").write_text("precious")
    with pytest.raises(traceevt.Error) as raised:
        trace.cut(tmp_path / "part.dat")
    assert (raised.value.kind, (tmp_path / "part.dat").read_text()) == ("output", "precious")
    trace.cut(tmp_path / "part.dat", overwrite=True)
    assert traceevt.open(tmp_path / "part.dat").time_span == trace.time_span


def test_errors_have_a_kind(trace, tmp_path):
    with pytest.raises(traceevt.Error) as raised:
        trace.stats(by="no_such_field")
    assert raised.value.kind == "request"
    with pytest.raises(traceevt.Error) as raised:
        traceevt.open(tmp_path / "missing.dat")
    assert pickle.loads(pickle.dumps(raised.value)).kind == "input"


def test_progress_and_notices(trace):
    steps, notices = [], []
    trace.stats(comm="nobody", on_progress=lambda done, total: steps.append((done, total)), on_notice=notices.append)
    assert steps == sorted(steps) and 0 < steps[-1][0] <= steps[-1][1]
    assert notices == ["no task is called 'nobody'"]


def test_merged_files_are_in_time_order(testdata, trace):
    path = testdata / "x86-7.2.dat"
    merged = pickle.loads(pickle.dumps(traceevt.open_merged([path, (path, {"time_offset": 7})])))
    alone = [event.ts for event in trace.events("sched_switch")]
    expected = sorted([(ts, 0) for ts in alone] + [(ts + 7, 1) for ts in alone])
    assert [(event.ts, event.file) for event in merged.events("sched_switch")] == expected
    with pytest.raises(traceevt.Error, match="one file at a time"):
        merged.stats()
