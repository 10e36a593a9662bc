import gc
import pickle
import struct
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import page, write_format

import traceevt


def test_an_event_has_its_heading_fields_and_text(trace):
    event = next(trace.events("sched_waking"))
    assert (event.ts, event.cpu, event.pid, event.comm) == (302_423_554_013, 3, 985, "sh")
    assert (event.system, event.name, event.instance) == ("sched", "sched_waking", "")
    assert event.fields == {"comm": "rcu_preempt", "pid": 15, "prio": 120, "target_cpu": 2}
    assert (event["pid"], event["common_pid"]) == (15, 985)
    assert event.text == "comm=rcu_preempt pid=15 prio=120 target_cpu=002"
    assert event.text in repr(event)
    with pytest.raises(KeyError, match="target_cpu"):
        event["target_cp"]


def test_names_select_events_systems_and_patterns(trace):
    assert Counter(event.name for event in trace.events("softirq_*", "sched/sched_switch")) == {
        "softirq_entry": 109,
        "softirq_exit": 109,
        "sched_switch": 54,
    }
    with pytest.raises(traceevt.Error, match="sched_switch"):
        trace.events("sched_swich")


def test_what_a_trace_gives_outlives_it(testdata):
    events = list(traceevt.open(testdata / "x86-7.2.dat"))
    event_type = traceevt.open(testdata / "x86-7.2.dat").event_type("sched_switch")
    types = traceevt.open(testdata / "x86-7.2.dat").event_types
    gc.collect()
    assert events[0]["function_symbol"] == "tick_nohz_handler"
    assert event_type.fields["next_pid"] == "pid_t"
    assert event_type.format in [each.format for each in types]


def test_facts_about_the_trace(trace):
    events = list(trace)
    assert trace.time_span == (events[0].ts, events[-1].ts)
    assert (trace.cpu_count, trace.instances, trace.counts_nanoseconds, trace.damage) == (4, [""], True, [])
    assert (trace.task_name(985), trace.task_name(999_999)) == ("sh", None)
    assert (trace.symbol(events[0]["function"]), trace.symbol(1)) == ("tick_nohz_handler", None)


def test_a_position_leads_back(trace):
    for event in list(trace)[::50]:
        again = trace.event_at(event.position)
        assert (again.ts, again.payload) == (event.ts, event.payload)
    with pytest.raises(traceevt.Error, match="no event"):
        trace.event_at((99, 0, 0))


def test_gaps_come_only_when_asked_for(made_folder):
    trace = traceevt.open(made_folder)
    assert not any(event.is_loss for event in trace)
    (gap,) = (event for event in trace.events(losses=True) if event.is_loss)
    assert (gap.lost_count, gap.name, gap.fields, gap.text) == (5, None, {}, "")


def test_damage_is_raised_after_all_that_is_intact(damaged):
    names = []
    with pytest.raises(traceevt.Error, match="trace_pipe_raw") as raised:
        for event in damaged:
            names.append(event["name"])
    assert names == ["before", "after", "12345678"]
    assert pickle.loads(pickle.dumps(raised.value)).offset == 4096


def test_damage_can_go_to_a_function_or_a_warning(damaged):
    found = []
    assert len(list(damaged.events(on_damage=found.append))) == 3
    assert [(damage.kind, damage.cpu, damage.offset) for damage in found] == [("bad_page", 0, 4096)]
    with pytest.warns(traceevt.DamageWarning):
        assert len(list(damaged.events(on_damage="warn"))) == 3
    with pytest.raises(ZeroDivisionError):
        list(damaged.events(on_damage=lambda damage: 1 / 0))


def test_unusable_input_names_the_file(tmp_path):
    with pytest.raises(traceevt.Error, match="missing.dat"):
        traceevt.open(tmp_path / "missing.dat")
    with pytest.raises(traceevt.Error):
        traceevt.from_bytes(b"not a trace at all")


@pytest.mark.parametrize(
    ("selection", "error", "message"),
    [
        ({"pids": 1}, TypeError, "did you mean 'pid'"),
        ({"pid": []}, ValueError, "pid is empty"),
        ({"cpu": -1}, TypeError, "cpu cannot be"),
        ({"start": [1]}, TypeError, "list"),
        ({"start": "soon"}, traceevt.Error, "soon"),
        ({"on_damage": "ignore"}, ValueError, "'raise', 'warn'"),
        ({"filter": "sched_switch: next_pd == 1"}, traceevt.Error, "next_pid"),
    ],
)
def test_a_bad_selection_fails_at_once(trace, selection, error, message):
    for read in (trace.events, trace.table):
        with pytest.raises(error, match=message):
            read(**selection)


def test_a_pickle_keeps_the_file_and_the_options(testdata, tmp_path, monkeypatch):
    monkeypatch.chdir(testdata)
    traces = [
        traceevt.open("x86-7.2.dat", time_offset=5),
        traceevt.from_bytes(bytearray((testdata / "x86-7.2.dat").read_bytes()), time_offset=5),
    ]
    monkeypatch.chdir(tmp_path)
    assert [next(iter(trace)).ts for trace in pickle.loads(pickle.dumps(traces))] == [302_422_349_340] * 2


def test_bare_pages_have_no_cpu(made_folder):
    pages = (made_folder / "per_cpu/cpu0/trace_pipe_raw").read_bytes()
    event = next(iter(traceevt.from_bytes(pages, formats=made_folder)))
    assert (event.name, event.cpu) == ("mixed", None)


def test_threads_share_a_trace(trace):
    with ThreadPoolExecutor(4) as pool:
        passes = list(pool.map(lambda _: [event.text for event in trace], range(8)))
    assert passes == [[event.text for event in trace]] * 8


def test_a_float_is_seconds(trace):
    times = [event.ts for event in trace]
    first, last = times[10], times[20]
    window = [event.ts for event in trace.events(start=first / 1e9, end=last / 1e9)]
    assert window == [time for time in times if first <= time <= last]
    with pytest.raises(ValueError, match="seconds"):
        trace.events(start=-2.0)


def test_text_follows_the_boot_of_its_instance(tmp_path):
    write_format(tmp_path, "demo/at", 7, [("unsigned long ip", 8, 8, 0)], '"%ps", REC->ip')
    (tmp_path / "kallsyms").write_text("ffffffff91000000 T _stext\nffffffff91000100 T moved\nffffffff91000200 T _etext\n")
    for folder, time, address in [("", 20, 0xFFFFFFFF91000110), ("instances/boot", 10, 0xFFFFFFFF81000110)]:
        (tmp_path / folder / "per_cpu/cpu0").mkdir(parents=True)
        (tmp_path / folder / "per_cpu/cpu0/trace_pipe_raw").write_bytes(page(time, [(7, struct.pack("<Q", address))]))
    (tmp_path / "instances/boot/last_boot_info").write_text("ffffffff81000000\t[kernel]\n")
    assert [(event.instance, event.text) for event in traceevt.open(tmp_path)] == [("boot", "moved"), ("", "moved")]
